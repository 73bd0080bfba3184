package io.qdag.api.source;

import io.qdag.api.value.Budget;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/**
 * The terms of one call to a source.
 *
 * @param timeout the time left, to pass on to the source
 * @param budget to be charged as the reply is built
 * @param principal the caller's claims
 */
public record SourceCall(Duration timeout, Budget budget, JsonNode principal) {}
