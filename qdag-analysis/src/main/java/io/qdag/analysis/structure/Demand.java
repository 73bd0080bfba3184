package io.qdag.analysis.structure;

import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.NodeDefinition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Which nodes need which, through dependencies, branches and fallbacks. Nothing here recurses: chains may be long. */
public final class Demand {
    private Demand() {}

    /** A node and all that it may come to need, the nearest first. */
    public static Set<String> from(GraphDefinition graph, String node) {
        var reached = new LinkedHashSet<>(List.of(node));
        var waiting = new ArrayDeque<>(reached);
        while (!waiting.isEmpty()) {
            graph.node(waiting.remove()).mayDemand().stream()
                    .filter(reached::add)
                    .forEach(waiting::add);
        }
        return reached;
    }

    /** Every node, each after all that it may need. */
    public static List<NodeDefinition> inOrder(GraphDefinition graph) {
        var users = new HashMap<String, List<NodeDefinition>>();
        var unmet = new HashMap<String, Integer>();
        var order = new ArrayList<NodeDefinition>();
        for (NodeDefinition node : graph.nodes().values()) {
            List<String> needs = node.mayDemand();
            unmet.put(node.name(), needs.size());
            needs.forEach(
                    need -> users.computeIfAbsent(need, _ -> new ArrayList<>()).add(node));
            if (needs.isEmpty()) {
                order.add(node);
            }
        }
        for (int done = 0; done < order.size(); done++) {
            for (NodeDefinition user : users.getOrDefault(order.get(done).name(), List.of())) {
                if (unmet.merge(user.name(), -1, Integer::sum) == 0) {
                    order.add(user);
                }
            }
        }
        return order;
    }
}
