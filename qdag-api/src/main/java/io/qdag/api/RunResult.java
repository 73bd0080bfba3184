package io.qdag.api;

import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The end of a run that succeeded.
 *
 * @param value the target's value; the caller's own copy
 * @param degraded the reason, by node path, for each node that fell back or accepted partial rows
 */
public record RunResult(JsonNode value, Map<String, String> degraded) {
    public boolean isDegraded() {
        return !degraded.isEmpty();
    }
}
