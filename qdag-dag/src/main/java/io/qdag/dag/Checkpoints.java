package io.qdag.dag;

import java.util.function.Supplier;

/**
 * Where a live run reports its state. It is called on the thread that drives the run. What it throws stops the run's
 * tasks, leaves its outside jobs alone, and comes out of {@link Run#drive}.
 */
@FunctionalInterface
public interface Checkpoints<V> {
    /** Stores the snapshot before it returns: tasks wait in {@link Task#commit} to submit outside work. */
    void commit(Snapshot<V> snapshot);

    /** The state has changed and the run is about to wait. The supplier costs O(state), and serves only this call. */
    default void progressed(Supplier<Snapshot<V>> snapshot) {}
}
