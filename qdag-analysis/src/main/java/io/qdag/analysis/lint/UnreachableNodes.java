package io.qdag.analysis.lint;

import io.qdag.analysis.structure.Demand;
import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.GraphSet;
import io.qdag.core.graph.NodeDefinition;
import java.util.Set;

/** Nodes that no run of the target can demand. */
final class UnreachableNodes implements Rule {
    @Override
    public void check(GraphDefinition graph, GraphSet all, Findings findings) {
        Set<String> reached = Demand.from(graph, graph.target());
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
