package io.qdag.api;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What to run, on what, and for whom.
 *
 * @param principal the caller's claims, which expressions read as {@code $QDAG_PRINCIPAL}
 * @param now what {@code now} gives in expressions; the start of the run if null
 */
public record RunRequest(
        String graph,
        JsonNode input,
        JsonNode principal,
        @Nullable Instant now) {
    public RunRequest {
        if (!principal.isObject()) {
            throw new QdagException(
                    ErrorCode.INVALID_INPUT,
                    "The principal must be an object of claims, not " + Json.kind(principal) + ".");
        }
    }

    /** A request with no input and no claims. */
    public static RunRequest of(String graph) {
        return new RunRequest(graph, Json.object(), Json.object(), null);
    }

    public RunRequest withInput(Object input) {
        return new RunRequest(graph, Json.of(input), principal, now);
    }

    public RunRequest withPrincipal(Object claims) {
        return new RunRequest(graph, input, Json.of(claims), now);
    }

    public RunRequest withNow(Instant now) {
        return new RunRequest(graph, input, principal, now);
    }
}
