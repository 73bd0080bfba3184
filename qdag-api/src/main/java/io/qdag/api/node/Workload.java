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
    /** Spends its time in native code, which would hold a virtual thread's carrier. It gets a worker. */
    NATIVE
}
