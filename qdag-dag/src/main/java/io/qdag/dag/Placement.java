package io.qdag.dag;

/** The thread that a task runs on. */
public enum Placement {
    /** The thread that drives the run, which attends to nothing else meanwhile: for brief work that never blocks. */
    INLINE,
    /** A virtual thread of its own: for work that waits. */
    VIRTUAL,
    /**
     * For work that waits, and throws {@link InterruptedException} at once when interrupted. While a run without
     * checkpoints has nothing else to do and no limit before its own, the thread that drives it, which saves two
     * hand-offs. Otherwise as {@link #VIRTUAL}.
     */
    INTERRUPTIBLE,
    /** The evaluator's bounded pool of platform threads, with 64 MB stacks: for long computation and native calls. */
    WORKER
}
