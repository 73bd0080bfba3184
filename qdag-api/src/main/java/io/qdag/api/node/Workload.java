package io.qdag.api.node;

import io.qdag.api.value.Budget;

/** What a node's work is like, which decides the thread that it gets. */
public enum Workload {
    /**
     * Computes from its inputs, with no effect, and calls {@link Budget#checkpoint} as it goes. It starts on the run's
     * own thread; if it proves slow it is stopped there and started again on a worker.
     */
    PURE,
    /** Waits, as for a network reply. It gets a virtual thread. */
    BLOCKING,
    /**
     * Waits, and on any kind of thread throws {@link InterruptedException} at once when interrupted. It keeps the run's
     * own thread while the run has nothing else to do, and otherwise gets a virtual one.
     */
    INTERRUPTIBLE,
    /** Spends its time in native code, which would hold a virtual thread's carrier. It gets a worker. */
    NATIVE
}
