package io.qdag.api.source;

import io.qdag.api.value.Budget;
import java.time.Duration;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The terms of one call to a source.
 *
 * @param timeout the time left, to pass on to the source
 * @param budget to be charged as the reply is built
 * @param principal the caller's claims
 * @param headers context such as {@code traceparent}, for a source whose protocol can carry it
 */
public record SourceCall(Duration timeout, Budget budget, JsonNode principal, Map<String, String> headers) {
    public SourceCall(Duration timeout, Budget budget, JsonNode principal) {
        this(timeout, budget, principal, Map.of());
    }
}
