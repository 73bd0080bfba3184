package io.qdag.analysis.lint;

import io.qdag.analysis.structure.Written;
import io.qdag.core.expression.Variable;
import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.GraphSet;
import io.qdag.core.graph.NodeDefinition;
import io.qdag.core.yaml.Yaml;
import java.util.LinkedHashMap;

/** Keys of the input that nothing reads. A caller who filters by one would get unfiltered numbers. */
final class UnusedInputs implements Rule {
    @Override
    public void check(GraphDefinition graph, GraphSet all, Findings findings) {
        if (!(graph.written().get("input") instanceof Yaml.Mapping schema
                && schema.get("properties") instanceof Yaml.Mapping properties)) {
            return;
        }
        var unread = new LinkedHashMap<>(properties.entries());
        for (NodeDefinition node : graph.nodes().values()) {
            for (Expressions.Read read : Expressions.readsOf(node)) {
                String variable = read.place().variable();
                if (variable == null ? read.dotIsInput() : variable.equals(Variable.INPUT)) {
                    if (read.place().keys().isEmpty()) {
                        return; // The whole input goes somewhere, so any key may matter.
                    }
                    unread.remove(read.place().keys().getFirst());
                }
            }
        }
        unread.forEach((key, entry) -> {
            if (!Written.json(entry.value()).path("deprecated").asBoolean(false)) {
                findings.warn(
                        "UNUSED_INPUT",
                        entry.key().span(),
                        null,
                        "No node reads the input '" + key + "', so giving it changes nothing.",
                        "Read it as $QDAG_INPUT." + key + ", remove it, or mark it 'deprecated: true'.");
            }
        });
    }
}
