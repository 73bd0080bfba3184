package io.qdag.analysis.lint;

import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.GraphSet;
import io.qdag.core.graph.NodeDefinition;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;

/** Nodes that no run of the target can demand. */
final class UnreachableNodes implements Rule {
    @Override
    public void check(GraphDefinition graph, GraphSet all, Findings findings) {
        var reached = new HashSet<>(Set.of(graph.target()));
        var waiting = new ArrayDeque<>(reached);
        while (!waiting.isEmpty()) {
            graph.node(waiting.remove()).mayDemand().stream()
                    .filter(reached::add)
                    .forEach(waiting::add);
        }
        for (NodeDefinition node : graph.nodes().values()) {
            if (!reached.contains(node.name())) {
                findings.warn(
                        "UNREACHABLE_NODE",
                        node.span(),
                        node.name(),
                        "Nothing that leads to the target '" + graph.target() + "' uses this node, so it never runs.",
                        "Use it, or remove it.");
            }
        }
    }
}
