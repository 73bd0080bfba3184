package io.qdag.http.transport;

import io.qdag.api.source.SourceCall;
import io.qdag.api.value.Budget;
import java.util.concurrent.TimeUnit;

/** The time, bytes and memory that one call may use, over all its messages. */
final class Allowance {
    private final long deadline;
    private final Budget budget;
    private final long mostBytes;
    private long bytes;

    Allowance(SourceCall call, long mostBytes) {
        this.deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(call.timeout());
        this.budget = call.budget();
        this.mostBytes = mostBytes;
    }

    long nanosLeft() {
        return deadline - System.nanoTime();
    }

    Budget budget() {
        return budget;
    }

    long mostBytes() {
        return mostBytes;
    }

    /** Counts bytes that have arrived, and says whether they are within the limit. */
    boolean admits(int arrived) {
        bytes += arrived;
        return bytes <= mostBytes;
    }
}
