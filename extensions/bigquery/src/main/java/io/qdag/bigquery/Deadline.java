package io.qdag.bigquery;

import java.time.Duration;

/** When several calls in a row must be over. */
record Deadline(long startNanos, Duration allowed) {
    static Deadline after(Duration allowed) {
        return new Deadline(System.nanoTime(), allowed);
    }

    Duration left() {
        return allowed.minusNanos(System.nanoTime() - startNanos);
    }
}
