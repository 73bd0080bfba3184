package io.qdag.analysis.profile;

import io.qdag.analysis.structure.Written;
import io.qdag.api.value.Json;
import io.qdag.core.graph.NodeDefinition;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is known of one node. Each time that it ran is in just one of {@code work}, {@code cached} and {@code failed}.
 *
 * @param definition the {@link #definitionOf} the node that was measured; empty if that is unknown
 * @param work its own time, with retries and sleep, but without waits for other nodes or for a source's permit
 * @param cached the same, when the cache answered
 * @param failed the time until it turned to its {@code onError}
 * @param width how many items it called a graph for
 * @param branches how often it took each branch
 * @param requests how many reached its source in all, those of failed attempts too
 */
public record NodeProfile(
        String definition,
        Distribution work,
        Distribution cached,
        Distribution failed,
        Distribution width,
        Map<String, Long> branches,
        long requests) {
    public static final NodeProfile EMPTY = new NodeProfile(
            "", Distribution.EMPTY, Distribution.EMPTY, Distribution.EMPTY, Distribution.EMPTY, Map.of(), 0);

    /** A short checksum of a node's fields, which tells that it has been edited since it was measured. */
    public static String definitionOf(NodeDefinition node) {
        ObjectNode fields = ((ObjectNode) Written.json(node.written().value())).without("description");
        return HexFormat.of().toHexDigits(Json.write(fields).hashCode());
    }

    public long count() {
        return work.count() + cached.count() + failed.count();
    }

    NodeProfile plus(NodeProfile other) {
        var taken = new TreeMap<>(branches);
        other.branches.forEach((branch, count) -> taken.merge(branch, count, Long::sum));
        boolean agree = definition.isEmpty() || other.definition.isEmpty() || definition.equals(other.definition);
        return new NodeProfile(
                !agree ? "mixed" : definition.isEmpty() ? other.definition : definition,
                work.plus(other.work),
                cached.plus(other.cached),
                failed.plus(other.failed),
                width.plus(other.width),
                taken,
                requests + other.requests);
    }
}
