package io.qdag.core.run;

import io.qdag.api.node.Workload;
import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.NodeDefinition;
import io.qdag.dag.Placement;

/** A node in a plan, with what runs have learnt of its cost. */
public final class PlannedNode {
    private final GraphDefinition graph;
    private final NodeDefinition definition;
    private final Workload workload;
    private final boolean isTarget;
    // Only a hint, so a stale reading costs one hand-off and nothing else.
    private boolean wasSlow;

    PlannedNode(GraphDefinition graph, NodeDefinition definition) {
        this.graph = graph;
        this.definition = definition;
        this.workload = definition.node().workload();
        this.isTarget = graph.target().equals(definition.name());
    }

    public GraphDefinition graph() {
        return graph;
    }

    public NodeDefinition definition() {
        return definition;
    }

    boolean isTarget() {
        return isTarget;
    }

    Placement placement() {
        return switch (workload) {
            case PURE -> wasSlow ? Placement.WORKER : Placement.INLINE;
            case BLOCKING -> Placement.VIRTUAL;
            case INTERRUPTIBLE -> Placement.INTERRUPTIBLE;
            case NATIVE -> Placement.WORKER;
        };
    }

    void noteCost(boolean slow) {
        if (wasSlow != slow) {
            wasSlow = slow;
        }
    }
}
