package io.qdag.benchmarks.experiment;

import io.qdag.benchmarks.load.Latencies;
import java.io.IOException;
import java.util.List;

/** Times whole commands, from the launcher's start to its exit. */
final class Start {
    private static final int REPEATS = 7;
    private static final List<String> COMMANDS = List.of(
            "./qdag run HeadcountGrowth --dir examples --set continentCode=eu",
            "./qdag check --dir examples",
            "./qdag --version");

    private Start() {}

    public static void main(String[] arguments) throws Exception {
        var report = new Report("Command", "%s", "Median, s", "%.2f", "Slowest, s", "%.2f");
        for (String command : COMMANDS) {
            // The first use builds the program and its cache of classes.
            time(command);
            var times = new Latencies();
            for (int repeat = 0; repeat < REPEATS; repeat++) {
                times.record(time(command));
            }
            report.row("`" + command + "`", times.millisAt(50) / 1e3, times.millisAt(100) / 1e3);
        }
    }

    private static long time(String command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process =
                new ProcessBuilder(command.split(" ")).redirectErrorStream(true).start();
        String output = process.inputReader().readAllAsString();
        if (process.waitFor() != 0) {
            throw new IOException(command + " failed:\n" + output);
        }
        return System.nanoTime() - start;
    }
}
