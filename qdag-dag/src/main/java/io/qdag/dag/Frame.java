package io.qdag.dag;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One instance of a graph: the run's own, or a callee's under a prefix. */
final class Frame<N, V> extends Alarms.Holder<N, V> {
    /** The item of a frame that is not part of a fan-out. */
    static final int SINGLE = -1;

    final Graph<N, ?> graph;
    final V input;
    final @Nullable Slot<N, V> caller;
    final int item;
    /** By node index; null until demanded. */
    final @Nullable Slot<N, V>[] slots;

    boolean closed;
    /** How many of its slots are not done. */
    int unfinished;

    // Kept by Activity.
    boolean awake;
    int busy;
    long awakeSince;
    long worked;
    long deadline = Timeline.NEVER;
    /** While awake, the nearest of its own limits and of all those around it. */
    long limit = Timeline.NEVER;

    private final int callerAttempt;
    private @Nullable String prefix;

    @SuppressWarnings("unchecked")
    Frame(Graph<N, ?> graph, V input, @Nullable Slot<N, V> caller, int item) {
        this.graph = graph;
        this.input = input;
        this.caller = caller;
        this.item = item;
        slots = (Slot<N, V>[]) new Slot<?, ?>[graph.nodes().size()];
        callerAttempt = caller == null ? 1 : caller.attempt;
    }

    Slot<N, V> add(int index) {
        Slot<N, V> slot = new Slot<>(this, graph.nodes().get(index));
        slots[index] = slot;
        unfinished++;
        return slot;
    }

    V value(int index) {
        return Objects.requireNonNull(Objects.requireNonNull(slots[index]).value);
    }

    @Nullable
    Frame<N, V> parent() {
        return caller == null ? null : caller.frame;
    }

    /** Only the frame that is asked keeps its prefix, so one path at the bottom of a deep chain costs linear memory. */
    String prefix() {
        String known = prefix;
        if (known == null) {
            Deque<String> parts = new ArrayDeque<>();
            for (Frame<N, V> frame = this; frame.caller != null; frame = frame.caller.frame) {
                String outer = frame.prefix;
                if (outer != null) {
                    parts.push(outer);
                    break;
                }
                parts.push(segment(frame.caller.node.name(), frame.callerAttempt, frame.item) + "/");
            }
            known = String.join("", parts);
            prefix = known;
        }
        return known;
    }

    static String segment(String caller, int attempt, int item) {
        return caller + (attempt == 1 ? "" : "#" + attempt) + (item == SINGLE ? "" : "[" + item + "]");
    }

    /** The slots of this frame and of every open frame under it, callers before callees. */
    List<Slot<N, V>> slotsWithin() {
        return slotsWithin(List.of(this));
    }

    static <N, V> List<Slot<N, V>> slotsWithin(Collection<Frame<N, V>> frames) {
        List<Slot<N, V>> found = new ArrayList<>();
        Deque<Frame<N, V>> queue = new ArrayDeque<>(frames);
        while (!queue.isEmpty()) {
            for (Slot<N, V> slot : queue.remove().slots) {
                if (slot != null) {
                    found.add(slot);
                    if (slot.call != null) {
                        queue.addAll(slot.call.open.values());
                    }
                }
            }
        }
        return found;
    }
}
