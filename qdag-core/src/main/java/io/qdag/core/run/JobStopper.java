package io.qdag.core.run;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** Stops abandoned jobs on threads of their own, since the run that they belonged to waits for nothing. */
final class JobStopper {
    static final Duration TIME_ALLOWED = Duration.ofSeconds(30);

    private static final Duration WAIT_AT_CLOSE = Duration.ofSeconds(5);

    private final Set<Thread> stopping = ConcurrentHashMap.newKeySet();

    interface Stop {
        void run() throws InterruptedException;
    }

    void stop(String path, Stop stop) {
        Thread thread = Thread.ofVirtual().unstarted(() -> {
            try {
                stop.run();
            } catch (InterruptedException | RuntimeException failure) {
                LoggerFactory.getLogger(JobStopper.class)
                        .warn("The job of node '{}' could not be stopped: {}", path, failure.getMessage());
            } finally {
                stopping.remove(Thread.currentThread());
            }
        });
        stopping.add(thread);
        thread.start();
    }

    /** Gives the requests under way a moment, before their sources are closed. */
    void finish() {
        long end = System.nanoTime() + WAIT_AT_CLOSE.toNanos();
        try {
            for (Thread thread : stopping) {
                if (thread.getState() != Thread.State.NEW) {
                    thread.join(Duration.ofNanos(end - System.nanoTime()));
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
