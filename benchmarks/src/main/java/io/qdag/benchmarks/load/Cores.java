package io.qdag.benchmarks.load;

import java.util.List;

/**
 * Keeps the last core for what is measured and the others for its surroundings, as separate hosts would. Linux only.
 */
public final class Cores {
    private Cores() {}

    /** A prefix for a command. {@code benchmarks/experiment} says which cores these are. */
    public static List<String> measured() {
        return List.of("taskset", "--cpu-list", System.getProperty("cores.measured"));
    }

    public static List<String> others() {
        return List.of("taskset", "--cpu-list", System.getProperty("cores.others"));
    }
}
