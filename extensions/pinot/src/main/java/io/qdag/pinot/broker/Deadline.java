package io.qdag.pinot.broker;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A moment on the monotonic clock. */
public record Deadline(long nanoTime) {
    private static final Duration LONGEST = Duration.ofDays(20);

    public static Deadline after(Duration time) {
        return new Deadline(System.nanoTime() + (time.compareTo(LONGEST) < 0 ? time : LONGEST).toNanos());
    }

    public boolean hasPassed() {
        return System.nanoTime() - nanoTime >= 0;
    }

    /** At least 1, since neither Pinot nor the HTTP client takes a timeout of 0. */
    long millisLeft() {
        return Math.max(1, TimeUnit.NANOSECONDS.toMillis(nanoTime - System.nanoTime()));
    }
}
