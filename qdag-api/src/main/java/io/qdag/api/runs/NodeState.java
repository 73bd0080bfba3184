package io.qdag.api.runs;

import io.qdag.api.value.Json;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One node of a durable run.
 *
 * @param since when it entered this phase
 * @param value that of a node that is done, where it was asked for, may be shown and has been kept
 */
public record NodeState(
        Phase phase, int attempt, Instant since, @Nullable JsonNode value) {
    /** What the node is doing. */
    public enum Phase {
        RUNNING,
        /** Asleep, until a callback or its time to look again. */
        WAITING,
        /** Between two attempts. */
        RETRYING,
        /** Waiting for its branch or its {@code onError}. */
        FOLLOWING,
        CALLING,
        DONE,
        FAILED,
        CANCELLED
    }

    /** The form {@code {state, attempt, since, value?}}. */
    public ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("state", phase.name().toLowerCase(Locale.ROOT))
                .put("attempt", attempt)
                .put("since", since.toString());
        return value == null ? json : json.set("value", value);
    }

    /** An object of {@link #toJson} forms by path. */
    public static ObjectNode allToJson(Map<String, NodeState> nodes) {
        ObjectNode json = Json.object();
        nodes.forEach((path, node) -> json.set(path, node.toJson()));
        return json;
    }

    /** Reads what {@link #allToJson} gave. */
    public static Map<String, NodeState> allOf(JsonNode nodes) {
        var states = new LinkedHashMap<String, NodeState>();
        nodes.forEachEntry((path, json) -> states.put(
                path,
                new NodeState(
                        Phase.valueOf(json.path("state").asString().toUpperCase(Locale.ROOT)),
                        json.path("attempt").asInt(),
                        Instant.parse(json.path("since").asString()),
                        json.get("value"))));
        return states;
    }
}
