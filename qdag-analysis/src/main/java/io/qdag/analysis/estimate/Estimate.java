package io.qdag.analysis.estimate;

import io.qdag.api.value.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What simulated runs of a graph came to.
 *
 * @param latenciesMs of each run, the least first
 * @param runsPerSecond zero if the runs had the sources to themselves
 * @param nodes those that ran, the largest share of latency first
 */
public record Estimate(
        String graph,
        List<Double> latenciesMs,
        double runsPerSecond,
        List<NodeShare> nodes,
        List<SourceLoad> sources,
        List<Gap> gaps) {
    /**
     * One node's part.
     *
     * @param critical the share of runs in which it is on the chain of waits that ends the run
     * @param shareOfLatency the share of all runs' time that is its work on that chain
     */
    public record NodeShare(
            String graph, String node, double executionsPerRun, double critical, double shareOfLatency) {}

    /**
     * What the graph asks of one source.
     *
     * @param tables the queries of a run that name each table
     * @param inFlight the mean number of calls at one time, at the given rate
     * @param cap the source's {@code concurrency}; zero if the source is not set up here
     */
    public record SourceLoad(
            String source, double queriesPerRun, Map<String, Double> tables, double inFlight, int cap) {
        public boolean isSaturated() {
            return cap > 0 && inFlight >= cap;
        }
    }

    /** Something that is not known of a node. */
    public record Gap(String graph, String node, Kind kind) {
        /** What is missing, and what stood in for it. */
        public enum Kind {
            NO_LATENCY(true, "no data on its latency; counted as instant"),
            NO_BRANCH_SHARE(true, "no data on its branches; each counted as half of the runs"),
            UNSEEN_BRANCH(true, "one of its branches is left out, since none of fewer than 100 runs took it"),
            NO_WIDTH(true, "no data on its number of items; counted as one"),
            EDITED(false, "edited since it was measured; its old times are used"),
            FEW_SAMPLES(false, "measured fewer than 100 times, so its tail is probably too short"),
            UNMEASURED(false, "not in the profile; it asks no source, so it is counted as instant");

            private final boolean guessed;
            private final String text;

            Kind(boolean guessed, String text) {
                this.guessed = guessed;
                this.text = text;
            }

            /** Whether a number was made up that may decide the estimate. */
            public boolean isGuessed() {
                return guessed;
            }

            public String text() {
                return text;
            }
        }
    }

    /** The latency that a percentage of runs, above 0 and up to 100, are at or under. */
    public double percentileMs(double percent) {
        return latenciesMs.get(Math.max(0, (int) Math.ceil(percent * latenciesMs.size() / 100) - 1));
    }

    /** Whether nothing that matters had to be guessed. */
    public boolean isComplete() {
        return gaps.stream().noneMatch(gap -> gap.kind().isGuessed());
    }

    /** Whether the rate is more than a source allows. The latencies are then those of a run alone. */
    public boolean isSaturated() {
        return sources.stream().anyMatch(SourceLoad::isSaturated);
    }

    public ObjectNode toJson() {
        ObjectNode json = Json.object().put("graph", graph).put("simulatedRuns", latenciesMs.size());
        List.of(50, 95, 99).forEach(percent -> json.put("p" + percent + "Ms", rounded(percentileMs(percent))));
        json.put("complete", isComplete()).put("saturated", isSaturated());
        ArrayNode shares = json.putArray("nodes");
        nodes.forEach(node -> shares.addObject()
                .put("graph", node.graph())
                .put("node", node.node())
                .put("executionsPerRun", rounded(node.executionsPerRun()))
                .put("critical", rounded(node.critical()))
                .put("shareOfLatency", rounded(node.shareOfLatency())));
        ArrayNode loads = json.putArray("sources");
        for (SourceLoad source : sources) {
            ObjectNode load = queries(loads.addObject().put("source", source.source()), source.queriesPerRun());
            if (runsPerSecond > 0) {
                load.put("inFlight", rounded(source.inFlight())).put("concurrency", source.cap());
            }
            ArrayNode tables = load.putArray("tables");
            source.tables()
                    .forEach((table, perRun) -> queries(tables.addObject().put("table", table), perRun));
        }
        ArrayNode unknown = json.putArray("gaps");
        gaps.forEach(gap -> unknown.addObject()
                .put("graph", gap.graph())
                .put("node", gap.node())
                .put("code", gap.kind().name())
                .put("message", gap.kind().text()));
        return json;
    }

    private ObjectNode queries(ObjectNode json, double perRun) {
        json.put("queriesPerRun", rounded(perRun));
        return runsPerSecond > 0 ? json.put("queriesPerSecond", rounded(perRun * runsPerSecond)) : json;
    }

    private static double rounded(double number) {
        return Math.rint(number * 1000) / 1000;
    }
}
