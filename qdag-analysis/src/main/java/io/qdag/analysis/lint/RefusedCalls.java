package io.qdag.analysis.lint;

import io.qdag.analysis.structure.Written;
import io.qdag.api.error.Suggestions;
import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.GraphSet;
import io.qdag.core.graph.NodeDefinition;
import io.qdag.core.schema.Outline;
import io.qdag.core.yaml.Yaml;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Calls whose input the callee refuses whatever its values are: a key that it does not list, or one that is missing.
 */
final class RefusedCalls implements Rule {
    private static final String CODE = "REFUSED_CALL";

    @Override
    public void check(GraphDefinition graph, GraphSet all, Findings findings) {
        for (NodeDefinition node : graph.nodes().values()) {
            if (!node.type().equals("CALL")) {
                continue;
            }
            node.uses()
                    .callees()
                    .forEach((name, place) -> all.find(name).ifPresent(callee -> {
                        Optional<Yaml> input = Written.field(node, "input");
                        if (input.isEmpty() && Written.field(node, "forEach").isEmpty()) {
                            checkRequired(Set.of(), place, callee, node, findings);
                        }
                        input.flatMap(Written::object).ifPresent(object -> {
                            // One slip is one finding: a misspelt key is not also reported as missing.
                            if (checkKeys(object, callee.input().outline(), callee, node, findings)) {
                                checkRequired(object.entries().keySet(), place, callee, node, findings);
                            }
                        });
                    }));
        }
    }

    private static boolean checkKeys(
            Yaml.Mapping object, Outline outline, GraphDefinition callee, NodeDefinition node, Findings findings) {
        boolean admitted = true;
        for (Yaml.Entry entry : object.entries().values()) {
            String key = entry.key().text();
            if (outline.admits(key)) {
                Written.object(entry.value())
                        .ifPresent(inner -> checkKeys(inner, outline.member(key), callee, node, findings));
            } else {
                admitted = false;
                findings.warn(
                        CODE,
                        entry.key().span(),
                        node.name(),
                        "The input of " + callee.name() + " has no key '" + key + "' here, so this call always fails.",
                        Objects.requireNonNullElse(Suggestions.hint(key, outline.keys()), "Remove it."));
            }
        }
        return admitted;
    }

    private static void checkRequired(
            Set<String> given, Yaml place, GraphDefinition callee, NodeDefinition node, Findings findings) {
        for (JsonNode required : callee.input().json().path("required")) {
            String key = required.asString();
            if (!given.contains(key) && !callee.input().outline().hasDefault(key)) {
                findings.warn(
                        CODE,
                        place.span(),
                        node.name(),
                        callee.name() + " requires the input '" + key + "', so this call always fails.",
                        "Give '" + key + "' under 'input'.");
            }
        }
    }
}
