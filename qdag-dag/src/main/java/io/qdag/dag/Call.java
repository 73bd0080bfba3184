package io.qdag.dag;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A node's call of a graph, for one input or for each of many. Items open in order, and only results are kept. */
final class Call<N, V> {
    final String name;
    final Graph<N, ?> graph;
    final boolean each;
    final int concurrency;
    /** The inputs of the items that have not been opened. */
    final Deque<V> queued;
    /** One for each item that has been opened; null until it finishes. */
    final List<@Nullable V> results = new ArrayList<>();

    final Map<Integer, Frame<N, V>> open = new LinkedHashMap<>();

    Call(String name, Graph<N, ?> graph, boolean each, int concurrency, List<V> inputs) {
        this.name = name;
        this.graph = Objects.requireNonNull(graph, "The visitor gave null for a callee.");
        this.each = each;
        this.concurrency = concurrency;
        queued = new ArrayDeque<>(inputs);
    }

    Frame<N, V> open(Slot<N, V> caller, int index, V input) {
        Frame<N, V> frame = new Frame<>(graph, input, caller, each ? index : Frame.SINGLE);
        open.put(index, frame);
        return frame;
    }

    void finish(Frame<N, V> frame) {
        int index = each ? frame.item : 0;
        open.remove(index);
        results.set(index, frame.value(graph.target().index));
    }

    List<V> allResults() {
        return results.stream().<V>map(Objects::requireNonNull).toList();
    }
}
