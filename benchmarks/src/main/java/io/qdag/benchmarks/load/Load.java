package io.qdag.benchmarks.load;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Two ways to make load, each for a set time. */
public final class Load {
    /** Within the ports that one address has, and above the gateway's own limit. */
    private static final int MOST_IN_FLIGHT = 15_000;

    /** A stretch of time with a steady mean rate of arrivals. */
    public record Stage(double perSecond, Duration length, Call call) {}

    /** One request. What it throws ends the experiment. */
    public interface Call {
        /** Takes the moment, on {@link System#nanoTime}, when it was due to start. */
        void make(long due) throws Exception;
    }

    private Load() {}

    /**
     * Starts calls at random (Poisson) times, whether or not earlier ones have ended, and then waits for them all. A
     * call that is timed from when it was due counts every stall, of the server or of this loop.
     */
    public static void open(Stage... stages) {
        var random = new Random(1);
        var failure = new AtomicReference<@Nullable Exception>();
        var room = new Semaphore(MOST_IN_FLIGHT);
        long end = System.nanoTime();
        for (Stage stage : stages) {
            long next = end;
            end += stage.length().toNanos();
            for (;
                    next < end && failure.get() == null;
                    next += (long) (random.nextExponential() * 1e9 / stage.perSecond())) {
                long due = next;
                while (due > System.nanoTime()) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                room.acquireUninterruptibly();
                Thread.startVirtualThread(() -> {
                    make(stage.call(), due, failure);
                    room.release();
                });
            }
        }
        room.acquireUninterruptibly(MOST_IN_FLIGHT);
        throwIfAny(failure);
    }

    /** Has each caller start a call as soon as its last has ended. This finds a capacity, but hides stalls. */
    public static void closed(int callers, Duration length, Call call) {
        var failure = new AtomicReference<@Nullable Exception>();
        long end = System.nanoTime() + length.toNanos();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int caller = 0; caller < callers; caller++) {
                threads.execute(() -> {
                    while (System.nanoTime() < end && failure.get() == null) {
                        make(call, System.nanoTime(), failure);
                    }
                });
            }
        }
        throwIfAny(failure);
    }

    private static void make(Call call, long due, AtomicReference<@Nullable Exception> failure) {
        try {
            call.make(due);
        } catch (Exception thrown) {
            failure.compareAndSet(null, thrown);
        }
    }

    private static void throwIfAny(AtomicReference<@Nullable Exception> failure) {
        if (failure.get() != null) {
            throw new IllegalStateException("A call failed.", failure.get());
        }
    }
}
