package io.qdag.dag;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the cycles of any directed graph, in O(V + E) and without recursion. */
public final class Cycles {
    private Cycles() {}

    /**
     * Gives one cycle, such as {@code [a, b, a]}, for each group of keys that can all reach one another: the shortest
     * through the group's first key, in the map's order. Edges to what is not a key are ignored.
     */
    public static <K> List<List<K>> find(Map<K, ? extends Collection<K>> adjacency) {
        Map<K, Vertex<K>> vertices = new LinkedHashMap<>();
        adjacency.keySet().forEach(key -> vertices.put(key, new Vertex<>(key)));
        for (Vertex<K> vertex : vertices.values()) {
            for (K key : Objects.requireNonNull(adjacency.get(vertex.key))) {
                Vertex<K> successor = vertices.get(key);
                if (successor != null) {
                    vertex.successors.add(successor);
                    successor.predecessors.add(vertex);
                }
            }
        }
        // Kosaraju: in reverse finishing order, the ungrouped vertices that reach a vertex are exactly its group.
        for (Vertex<K> vertex : finishingOrder(vertices.values()).reversed()) {
            if (vertex.group == null) {
                group(vertex);
            }
        }
        List<List<K>> cycles = new ArrayList<>();
        Set<Vertex<K>> searched = new HashSet<>();
        for (Vertex<K> vertex : vertices.values()) {
            if (searched.add(Objects.requireNonNull(vertex.group))) {
                shortestCycle(vertex).ifPresent(cycles::add);
            }
        }
        return cycles;
    }

    private static <K> List<Vertex<K>> finishingOrder(Collection<Vertex<K>> vertices) {
        List<Vertex<K>> order = new ArrayList<>();
        Deque<Vertex<K>> stack = new ArrayDeque<>();
        for (Vertex<K> start : vertices) {
            start.pushOnce(stack);
            while (!stack.isEmpty()) {
                Vertex<K> top = stack.element();
                if (top.explored < top.successors.size()) {
                    top.successors.get(top.explored++).pushOnce(stack);
                } else {
                    order.add(stack.pop());
                }
            }
        }
        return order;
    }

    private static <K> void group(Vertex<K> leader) {
        leader.group = leader;
        Deque<Vertex<K>> queue = new ArrayDeque<>(List.of(leader));
        while (!queue.isEmpty()) {
            for (Vertex<K> predecessor : queue.remove().predecessors) {
                if (predecessor.group == null) {
                    predecessor.group = leader;
                    queue.add(predecessor);
                }
            }
        }
    }

    private static <K> Optional<List<K>> shortestCycle(Vertex<K> start) {
        Deque<Vertex<K>> queue = new ArrayDeque<>(List.of(start));
        while (!queue.isEmpty()) {
            Vertex<K> vertex = queue.remove();
            for (Vertex<K> successor : vertex.successors) {
                if (successor == start) {
                    List<K> path = new ArrayList<>(List.of(start.key));
                    for (Vertex<K> step = vertex; step != null; step = step.reachedFrom) {
                        path.add(step.key);
                    }
                    return Optional.of(List.copyOf(path.reversed()));
                }
                if (successor.group == start.group && successor.reachedFrom == null) {
                    successor.reachedFrom = vertex;
                    queue.add(successor);
                }
            }
        }
        return Optional.empty();
    }

    private static final class Vertex<K> {
        final K key;
        final List<Vertex<K>> successors = new ArrayList<>();
        final List<Vertex<K>> predecessors = new ArrayList<>();
        boolean pushed;
        int explored;

        @Nullable
        Vertex<K> group;

        @Nullable
        Vertex<K> reachedFrom;

        Vertex(K key) {
            this.key = key;
        }

        void pushOnce(Deque<Vertex<K>> stack) {
            if (!pushed) {
                pushed = true;
                stack.push(this);
            }
        }
    }
}
