package io.qdag.analysis.lint;

import io.qdag.analysis.structure.Written;
import io.qdag.api.error.SourceSpan;
import io.qdag.api.error.Suggestions;
import io.qdag.api.sql.SqlOutline;
import io.qdag.core.expression.MacroExpander;
import io.qdag.core.expression.MappedText;
import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.GraphSet;
import io.qdag.core.graph.NodeDefinition;
import io.qdag.core.yaml.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column that a dependency certainly lacks. SQL would fail at run time; jq would quietly read null. */
final class UnknownColumns implements Rule {
    private static final Pattern ROW_KEY = Pattern.compile(
            "\\s*\\.(?:data|elements)\\s*(?:\\[\\s*-?\\d*\\s*]\\s*\\|?|\\|\\s*(?:map|sort_by|group_by|min_by|max_by)\\s*\\()\\s*\\.(\\w+)(?!\\w|\\s*(?://|[|+*/-]?=(?!=)))");
    private static final Set<String> NOT_COLUMNS = Set.of(
            "ROWID", "OID", "_ROWID_", "NULL", "TRUE", "FALSE", "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP");

    private final KnownColumns known;

    UnknownColumns(KnownColumns known) {
        this.known = known;
    }

    /** A use of a column of a node. */
    private record Use(String node, String column, boolean caseMatters, Supplier<SourceSpan> place) {}

    @Override
    public void check(GraphDefinition graph, GraphSet all, Findings findings) {
        Map<String, Columns> columns = known.in(graph);
        for (NodeDefinition node : graph.nodes().values()) {
            var uses = new ArrayList<Use>();
            inExpressions(node, columns, uses);
            Query.of(node).filter(query -> query.template().isLocal()).ifPresent(query -> inSql(node, query, uses));
            if (node.type().equals("JOIN")) {
                Written.names(node, "keys")
                        .forEach(key -> node.dependencies()
                                .forEach(table -> uses.add(new Use(table, key.text(), true, key::span))));
            }
            for (Use use : uses) {
                Columns present = columns.get(use.node());
                if (present != null && present.lacks(use.column(), use.caseMatters())) {
                    findings.warn(
                            "UNKNOWN_COLUMN",
                            use.place().get(),
                            node.name(),
                            "'" + use.node() + "' has no column '" + use.column() + "'.",
                            Objects.requireNonNullElse(
                                    Suggestions.hint(use.column(), present.names()),
                                    "Select it in '" + use.node() + "'."));
                }
            }
        }
    }

    private static void inExpressions(NodeDefinition node, Map<String, Columns> columns, List<Use> uses) {
        for (Expressions.Read read : Expressions.readsOf(node)) {
            String variable = read.place().variable();
            MappedText source = read.source();
            if (variable != null && !read.place().keys().isEmpty()) {
                String text = source.text();
                Matcher key = ROW_KEY.matcher(text).region(read.place().end(), text.length());
                if (key.lookingAt()) {
                    uses.add(new Use(variable, key.group(1), true, () -> source.span(key.start(1), key.end(1))));
                }
            } else if (variable == null && !read.place().keys().isEmpty() && readsRows(node, source)) {
                String column = read.place().keys().getFirst();
                // A sort key sees the selected columns too.
                if (Written.field(node, "sort").isEmpty()
                        || !isIn(node, "sort", source)
                        || (columns.containsKey(node.name())
                                && columns.get(node.name()).lacks(column, true))) {
                    uses.add(new Use(
                            Written.text(node, "from").orElseThrow(),
                            column,
                            true,
                            () -> source.span(read.place().start(), read.place().end())));
                }
            }
        }
    }

    private static boolean readsRows(NodeDefinition node, MappedText source) {
        return node.type().equals("TRANSFORM")
                && node.uses().expressions().stream()
                        .anyMatch(own ->
                                !own.dotIsInput() && own.expression().source().equals(source));
    }

    private static boolean isIn(NodeDefinition node, String field, MappedText source) {
        return Written.field(node, field)
                .filter(written ->
                        MacroExpander.expand(written, new Problems()).span().equals(source.span()))
                .isPresent();
    }

    private static void inSql(NodeDefinition node, Query query, List<Use> uses) {
        Map<String, String> nodes = query.nodesByAlias();
        for (int at = 2; at < query.size(); at++) {
            String table = query.token(at - 1).is(".") && !query.token(at - 3).is(".")
                    ? nodes.get(query.lowerName(at - 2))
                    : null;
            if (table != null) {
                use(table, query, at, uses);
            }
        }
        // Over one table and nothing else, a bare name in SQLite's select list can only be that table's.
        if (node.type().equals("SQLITE")
                && query.isFlat()
                && query.template().tables().size() == 1
                && query.sql()
                        .clause(query.sql().all(), "FROM")
                        .filter(from -> from.size() <= 2)
                        .isPresent()) {
            query.sql().selectList().stream()
                    .map(SqlOutline.Item::expression)
                    .filter(item -> item.size() == 1)
                    .forEach(item -> use(query.template().tables().getFirst().name(), query, item.from(), uses));
        }
    }

    private static void use(String table, Query query, int at, List<Use> uses) {
        if (query.token(at).isName() && !query.token(at).isAny(NOT_COLUMNS)) {
            uses.add(new Use(table, query.token(at).name(), false, () -> query.span(at)));
        }
    }
}
