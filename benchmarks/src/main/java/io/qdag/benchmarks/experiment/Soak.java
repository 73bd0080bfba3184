package io.qdag.benchmarks.experiment;

import io.qdag.benchmarks.Agreement;
import io.qdag.benchmarks.headcount.Headcount;
import io.qdag.benchmarks.load.Callers;
import io.qdag.benchmarks.load.Load;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Watches a gateway's memory for ten minutes. No two inputs are alike and one in fifty is invalid, so that anything
 * kept by value, or left behind by an error, would show.
 */
final class Soak {
    private static final int MINUTES = 10;
    private static final int PER_SECOND = 200;
    private static final int INVALID_EVERY = 50;

    private Soak() {}

    public static void main(String[] arguments) throws Exception {
        var sent = new AtomicLong();
        // Touched at the start, so that the heap's first use of a page does not look like growth.
        try (var rig = new Rig(List.of("env", "JDK_JAVA_OPTIONS=-XX:+AlwaysPreTouch -XX:MaxHeapFreeRatio=100"))) {
            var report = new Report(
                    "Minute",
                    "%d",
                    "Requests so far",
                    "%,d",
                    "Not answered",
                    "%,d",
                    "Live heap, MB",
                    "%.1f",
                    "Resident, MB",
                    "%,.0f");
            for (int minute = 1; minute <= MINUTES; minute++) {
                Rig.Tally tally = rig.tally();
                Load.open(new Load.Stage(PER_SECOND, Duration.ofMinutes(1), due -> {
                    long number = sent.incrementAndGet();
                    if (number % INVALID_EVERY == 0) {
                        Agreement.require(
                                rig.callers
                                        .send(Callers.post(Headcount.PATH, "{\"key" + number + "\":1}"))
                                        .status(),
                                400);
                    } else {
                        tally.send(Callers.post(Headcount.PATH, "{\"continentCode\":\"c" + number + "\"}"), due);
                    }
                }));
                // The server would close those that stay idle, and a request on one of them would fail.
                rig.callers.close();
                report.row(
                        minute,
                        sent.get(),
                        tally.refused.count() + tally.failed.sum(),
                        rig.gateway.liveHeap() / 1e6,
                        rig.gateway.residentMemory() / 1e6);
            }
        }
    }
}
