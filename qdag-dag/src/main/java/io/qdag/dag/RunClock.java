package io.qdag.dag;

import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Time as runs see it. Tests use a {@link ManualClock}. */
public interface RunClock {
    RunClock SYSTEM = new RunClock() {
        @Override
        public long nanoTime() {
            return System.nanoTime();
        }

        @Override
        public Instant instant() {
            return Instant.now();
        }

        @Override
        public void parkUntil(long nanoTime) {
            LockSupport.parkNanos(nanoTime - System.nanoTime());
        }
    };

    /** Never goes back. It measures the limits of a live run. */
    long nanoTime();

    /** Dates events, and carries due times from one process to the next. */
    Instant instant();

    /** Parks, as {@link LockSupport} does, until {@link #nanoTime} reaches that value at the latest. */
    void parkUntil(long nanoTime);
}
