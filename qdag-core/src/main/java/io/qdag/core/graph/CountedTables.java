package io.qdag.core.graph;

import io.qdag.api.error.ErrorCode;
import io.qdag.core.expression.JqExpression;
import io.qdag.core.yaml.Problems;
import io.qdag.jq.JqProgram;
import io.qdag.jq.JqRead;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Refuses {@code $table | length}. It counts the table's two keys, however many rows it has. */
final class CountedTables {
    private static final Pattern LENGTH = Pattern.compile("\\s*\\|\\s*length\\b");
    /** As the steps of a macro are written out. */
    private static final Pattern BRACKETED_LENGTH = Pattern.compile("\\)\\s*\\|\\s*\\(length\\b");

    private CountedTables() {}

    static void check(Map<String, NodeDefinition> nodes, Problems problems) {
        for (NodeDefinition node : nodes.values()) {
            Problems own = problems.inNode(node.name());
            node.uses().expressions().forEach(compiled -> check(compiled.expression(), nodes, own));
            node.assertions().forEach(assertion -> check(assertion.that(), nodes, own));
        }
    }

    private static void check(JqExpression expression, Map<String, NodeDefinition> nodes, Problems problems) {
        String text = expression.source().text();
        if (!text.contains("length")) {
            return;
        }
        for (JqRead read : expression.program().map(JqProgram::reads).orElse(List.of())) {
            NodeDefinition table = read.variable() == null ? null : nodes.get(read.variable());
            Pattern counted = text.startsWith("((", read.start() - 2) ? BRACKETED_LENGTH : LENGTH;
            if (table != null
                    && table.yieldsTable()
                    && counted.matcher(text).region(read.end(), text.length()).lookingAt()) {
                problems.error(
                        ErrorCode.INVALID_EXPRESSION,
                        expression.source().span(read.start(), read.end()),
                        "'" + table.name() + "' is a table, so its length is 2 however many rows it has.",
                        "Count its rows: $" + table.name() + ".data | length, or .elements of a collection.");
            }
        }
    }
}
