package io.qdag.benchmarks.experiment;

import io.qdag.benchmarks.load.Cores;
import io.qdag.benchmarks.load.Load;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Offers a gateway, on a core of its own, half of what that core can do, then three times as much as it can, then half.
 */
final class Overload {
    private static final Duration WARM_UP = Duration.ofSeconds(45);
    private static final Duration STAGE = Duration.ofSeconds(5);
    private static final double[] LOADS = {0.5, 3, 3, 3, 3, 3, 3, 0.5, 0.5};

    private Overload() {}

    public static void main(String[] arguments) throws Exception {
        try (var rig = new Rig(Cores.measured())) {
            rig.saturate(WARM_UP);
            double capacity = rig.saturate(STAGE);
            System.out.printf(Locale.ROOT, "Capacity: %,.0f requests a second.%n%n", capacity);
            List<Rig.Tally> tallies =
                    Stream.generate(rig::tally).limit(LOADS.length).toList();
            Load.open(IntStream.range(0, LOADS.length)
                    .mapToObj(index -> new Load.Stage(LOADS[index] * capacity, STAGE, tallies.get(index)))
                    .toArray(Load.Stage[]::new));

            var report = new Report(
                    "From second",
                    "%d",
                    "Load",
                    "%.1f×",
                    "Answered",
                    "%,d",
                    "P50 ms",
                    "%,.0f",
                    "P99 ms",
                    "%,.0f",
                    "Refused (503)",
                    "%,d",
                    "P50 ms",
                    "%,.0f",
                    "Failed",
                    "%,d");
            for (int index = 0; index < LOADS.length; index++) {
                Rig.Tally tally = tallies.get(index);
                report.row(
                        index * STAGE.toSeconds(),
                        LOADS[index],
                        tally.answered.count(),
                        tally.answered.millisAt(50),
                        tally.answered.millisAt(99),
                        tally.refused.count(),
                        tally.refused.millisAt(50),
                        tally.failed.sum());
            }
        }
    }
}
