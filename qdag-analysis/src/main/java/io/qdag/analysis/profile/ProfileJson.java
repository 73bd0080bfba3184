package io.qdag.analysis.profile;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A profile's JSON form. A distribution is a list of {@code [value, count]}. */
final class ProfileJson {
    private static final int VERSION = 1;
    /** Above any real count or time, and low enough that sums of them stay exact. */
    private static final long LARGEST = 1L << 48;

    private final String origin;

    ProfileJson(String origin) {
        this.origin = origin;
    }

    static JsonNode write(Profile profile) {
        ObjectNode json = Json.object().put("qdagProfile", VERSION);
        ObjectNode graphs = json.putObject("graphs");
        profile.graphs().forEach((name, graph) -> {
            ObjectNode written = graphs.putObject(name);
            put(written, "latencyMicros", graph.latency());
            ObjectNode nodes = written.putObject("nodes");
            graph.nodes().forEach((node, measured) -> write(measured, nodes.putObject(node)));
        });
        return json;
    }

    private static void write(NodeProfile node, ObjectNode json) {
        json.put("definition", node.definition()).put("requests", node.requests());
        put(json, "workMicros", node.work());
        put(json, "cachedMicros", node.cached());
        put(json, "failedMicros", node.failed());
        put(json, "width", node.width());
        node.branches()
                .forEach((branch, count) -> json.withObjectProperty("branches").put(branch, count));
    }

    private static void put(ObjectNode json, String key, Distribution distribution) {
        distribution
                .counts()
                .forEach((value, count) ->
                        json.withArrayProperty(key).addArray().add(value).add(count));
    }

    Profile read(JsonNode json) {
        if (!json.has("qdagProfile")) {
            throw new QdagException(ErrorCode.INVALID_INPUT, origin + " is not a profile: it has no 'qdagProfile'.")
                    .withHint("A gateway serves its profile to admins at GET /v1/profile. Give a trace with --trace.");
        }
        require(json.path("qdagProfile").asInt(0) == VERSION, "qdagProfile", "the version " + VERSION);
        return new Profile(members(
                json.path("graphs"),
                "graphs",
                (graph, place) -> new Profile.OfGraph(
                        distribution(graph, "latencyMicros", place),
                        members(graph.path("nodes"), place + ".nodes", this::node))));
    }

    private NodeProfile node(JsonNode json, String place) {
        require(json.isObject(), place, "an object");
        return new NodeProfile(
                json.path("definition").asString(""),
                distribution(json, "workMicros", place),
                distribution(json, "cachedMicros", place),
                distribution(json, "failedMicros", place),
                distribution(json, "width", place),
                json.has("branches") ? members(json.path("branches"), place + ".branches", this::whole) : Map.of(),
                whole(json.path("requests"), place + ".requests"));
    }

    private Distribution distribution(JsonNode owner, String key, String ownerPlace) {
        String place = ownerPlace + "." + key;
        require(!owner.has(key) || owner.path(key).isArray(), place, "a list of [value, count]");
        var counts = new TreeMap<Long, Long>();
        long total = 0;
        for (JsonNode pair : owner.path(key)) {
            require(pair.isArray() && pair.size() == 2, place, "a list of [value, count]");
            long count = whole(pair.get(1), place + "'s count");
            total += count;
            require(total <= LARGEST, place, "at most " + LARGEST + " measurements");
            if (count > 0) {
                counts.merge(whole(pair.get(0), place + "'s value"), count, Long::sum);
            }
        }
        return new Distribution(counts);
    }

    private <T> Map<String, T> members(JsonNode json, String place, BiFunction<JsonNode, String, T> reader) {
        require(json.isObject(), place, "an object");
        var members = new TreeMap<String, T>();
        json.forEachEntry((key, member) -> members.put(key, reader.apply(member, place + "." + key)));
        return members;
    }

    private long whole(JsonNode json, String place) {
        require(
                json.isIntegralNumber()
                        && json.canConvertToLong()
                        && json.longValue() >= 0
                        && json.longValue() <= LARGEST,
                place,
                "a whole number from 0 to " + LARGEST);
        return json.longValue();
    }

    private void require(boolean holds, String place, String expected) {
        if (!holds) {
            throw new QdagException(
                    ErrorCode.INVALID_INPUT, "In the profile " + origin + ", " + place + " must be " + expected + ".");
        }
    }
}
