package io.qdag.analysis.estimate;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What is stated rather than measured; it wins over a profile. A key is a node of the estimated graph, {@code
 * Graph/node} for one of a callee or, for a latency or hit rate, a source, which stands for all of its nodes.
 *
 * @param thenShares how often a condition holds
 * @param hitRates how often the cache answers
 * @param widths how many items a {@code forEach} has
 * @param runsPerSecond the rate at which runs arrive and compete for sources; zero for one run at a time
 */
public record Assumptions(
        Map<String, Delay> latencies,
        Map<String, Double> thenShares,
        Map<String, Double> hitRates,
        Map<String, Integer> widths,
        double runsPerSecond) {
    public static final Assumptions NONE = new Assumptions(Map.of(), Map.of(), Map.of(), Map.of(), 0);

    public Assumptions {
        Stream.of(thenShares, hitRates)
                .flatMap(shares -> shares.entrySet().stream())
                .forEach(share -> require(
                        share.getValue() >= 0 && share.getValue() <= 1,
                        "The share for '" + share.getKey() + "' must be from 0 to 1."));
        widths.forEach((node, width) -> require(width >= 0, "The width of '" + node + "' cannot be negative."));
        require(
                runsPerSecond == 0 || (runsPerSecond >= 1e-6 && runsPerSecond <= 1e9),
                "The rate must be from 0.000001 to 1000000000 runs a second.");
    }

    public Assumptions atRate(double runsPerSecond) {
        return new Assumptions(latencies, thenShares, hitRates, widths, runsPerSecond);
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new QdagException(ErrorCode.INVALID_INPUT, message);
        }
    }
}
