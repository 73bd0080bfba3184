package io.qdag.analysis.profile;

import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Measurements by graph and node. A callee's nodes are under its own name, whoever called it. */
public record Profile(Map<String, OfGraph> graphs) {
    public static final Profile EMPTY = new Profile(Map.of());

    /**
     * One graph's measurements.
     *
     * @param latency of its runs that succeeded, not counting those as a callee. Estimates never read it.
     */
    public record OfGraph(Distribution latency, Map<String, NodeProfile> nodes) {
        static final OfGraph EMPTY = new OfGraph(Distribution.EMPTY, Map.of());

        OfGraph plus(OfGraph other) {
            var merged = new TreeMap<>(nodes);
            other.nodes.forEach((name, node) -> merged.merge(name, node, NodeProfile::plus));
            return new OfGraph(latency.plus(other.latency), merged);
        }
    }

    public Distribution latency(String graph) {
        return graphs.getOrDefault(graph, OfGraph.EMPTY).latency();
    }

    public NodeProfile node(String graph, String node) {
        return graphs.getOrDefault(graph, OfGraph.EMPTY).nodes().getOrDefault(node, NodeProfile.EMPTY);
    }

    /** Both together, as for two gateways. */
    public Profile plus(Profile other) {
        var merged = new TreeMap<>(graphs);
        other.graphs.forEach((name, graph) -> merged.merge(name, graph, OfGraph::plus));
        return new Profile(merged);
    }

    public JsonNode toJson() {
        return ProfileJson.write(this);
    }

    /**
     * Reads what {@link #toJson} wrote.
     *
     * @param origin what to call it in an error
     */
    public static Profile fromJson(JsonNode json, String origin) {
        return new ProfileJson(origin).read(json);
    }
}
