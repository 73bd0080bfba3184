package io.qdag.dag;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A run's whole state, as an immutable value. A node that is absent is pending; that one was at work is never saved.
 *
 * @param goal the name of the node whose value is the result
 * @param nodes by path
 * @param deliveries those that have come and have not been used
 * @param nodeCount how many nodes count against the run's limit, those of finished calls included
 */
public record Snapshot<V>(
        String goal,
        boolean allNodes,
        Scope<V> root,
        Map<String, Entry<V>> nodes,
        List<Delivery<V>> deliveries,
        int nodeCount) {

    public Snapshot {
        nodes = Collections.unmodifiableMap(new LinkedHashMap<>(nodes));
        deliveries = List.copyOf(deliveries);
    }

    /**
     * An instance of a graph: the run's own, or a callee's.
     *
     * @param worked how much of its timeout it has used
     */
    public record Scope<V>(
            V input, Duration worked, @Nullable Instant deadline) {}

    /**
     * One node. Its fallbacks and notes include those of its finished callees.
     *
     * @param startedAt when its first attempt began, from which its timeout counts; null once it is done
     */
    public record Entry<V>(
            State<V> state,
            int attempt,
            @Nullable Instant startedAt,
            List<Outcome.Fallback> fallbacks,
            List<Outcome.Note> notes) {
        public Entry {
            fallbacks = List.copyOf(fallbacks);
            notes = List.copyOf(notes);
        }
    }

    /** How far a node has come. */
    public sealed interface State<V> {}

    public record Done<V>(V value) implements State<V> {}

    /** Asleep. {@code usedDeliveries} are the ids that this attempt has been resumed with. */
    public record Waiting<V>(V handle, @Nullable Instant wakeAt, List<String> usedDeliveries) implements State<V> {
        public Waiting {
            usedDeliveries = List.copyOf(usedDeliveries);
        }
    }

    /** The attempt before the entry's failed. */
    public record Retrying<V>(Instant retryAt) implements State<V> {}

    /** Waiting for a branch or the fallback. */
    public record Following<V>(String node) implements State<V> {}

    /** Calling a graph. Items are numbered from 0: first those that have a result or are open, then the queued. */
    public record Calling<V>(
            String graph,
            boolean each,
            int concurrency,
            Map<Integer, V> results,
            Map<Integer, Scope<V>> open,
            List<V> queued)
            implements State<V> {
        public Calling {
            results = Collections.unmodifiableMap(new TreeMap<>(results));
            open = Collections.unmodifiableMap(new TreeMap<>(open));
            queued = List.copyOf(queued);
        }
    }
}
