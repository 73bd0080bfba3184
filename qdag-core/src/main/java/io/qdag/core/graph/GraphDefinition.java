package io.qdag.core.graph;

import io.qdag.core.schema.InputSchema;
import io.qdag.core.schema.ValueSchema;
import io.qdag.core.yaml.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A graph that has passed every check. It is immutable and shared by runs.
 *
 * @param timeout bounds active work
 * @param deadline bounds the whole run, sleep included
 * @param nodes in file order
 */
public record GraphDefinition(
        String name,
        String description,
        String owner,
        boolean internal,
        InputSchema input,
        @Nullable ValueSchema output,
        Duration timeout,
        Duration deadline,
        Map<String, NodeDefinition> nodes,
        String target,
        Yaml.Mapping written) {
    public NodeDefinition node(String name) {
        return Objects.requireNonNull(nodes.get(name), name);
    }

    GraphDefinition renamed(String newName, boolean isInternal) {
        return new GraphDefinition(
                newName, description, owner, isInternal, input, output, timeout, deadline, nodes, target, written);
    }

    /** The names of the graphs that this one calls directly. */
    public List<String> callees() {
        return nodes.values().stream()
                .flatMap(node -> node.uses().callees().keySet().stream())
                .distinct()
                .toList();
    }
}
