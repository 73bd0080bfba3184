package io.qdag.testkit.explain;

import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.NodeDefinition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A graph's nodes in the steps in which they can start, were each to take as long as any other. */
final class WorkOrder {
    private final GraphDefinition graph;
    private final Function<NodeDefinition, List<String>> branches;
    private final Set<String> demanded = new HashSet<>();
    private final Set<String> started = new HashSet<>();
    private final Set<String> finished = new HashSet<>();

    /**
     * Plans one call of a graph.
     *
     * @param branches those of a node that may be taken
     */
    WorkOrder(GraphDefinition graph, Function<NodeDefinition, List<String>> branches) {
        this.graph = graph;
        this.branches = branches;
    }

    /** The steps that some nodes need, less the nodes of earlier answers. */
    List<List<NodeDefinition>> stepsFor(Collection<String> goals) {
        demand(goals);
        var steps = new ArrayList<List<NodeDefinition>>();
        while (true) {
            List<NodeDefinition> ready = graph.nodes().values().stream()
                    .filter(node -> demanded.contains(node.name())
                            && !started.contains(node.name())
                            && finished.containsAll(node.dependencies()))
                    .toList();
            if (ready.isEmpty()) {
                return steps;
            }
            steps.add(ready);
            for (NodeDefinition node : ready) {
                started.add(node.name());
                demand(branches.apply(node));
            }
            // A node has its value once its branches have theirs, which may in turn end the one that chose it.
            boolean progressed = true;
            while (progressed) {
                progressed = finished.addAll(started.stream()
                        .filter(name ->
                                !finished.contains(name) && finished.containsAll(branches.apply(graph.node(name))))
                        .toList());
            }
        }
    }

    /** The fallbacks of the nodes so far, that nothing else has demanded. */
    List<String> openFallbacks() {
        return started.stream()
                .flatMap(name -> Stream.ofNullable(graph.node(name).fallback()))
                .filter(name -> !started.contains(name))
                .toList();
    }

    List<String> leftOut() {
        return graph.nodes().keySet().stream()
                .filter(name -> !started.contains(name))
                .toList();
    }

    private void demand(Collection<String> names) {
        var waiting = new ArrayDeque<>(names);
        while (!waiting.isEmpty()) {
            String name = waiting.remove();
            if (demanded.add(name)) {
                waiting.addAll(graph.node(name).dependencies());
            }
        }
    }
}
