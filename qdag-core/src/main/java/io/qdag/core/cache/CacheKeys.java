package io.qdag.core.cache;

import io.qdag.api.source.Request;
import io.qdag.api.value.Json;
import io.qdag.core.config.CachePolicy;
import io.qdag.core.config.ConfiguredSource;
import io.qdag.core.identity.Claims;
import io.qdag.core.identity.Sha256;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Names a reply by everything that it could depend on. A hash, so that the shared tier holds no SQL, claim or secret.
 */
final class CacheKeys {
    /** Nothing says that a source made in code is the same in another engine. */
    private final String engine = UUID.randomUUID().toString();

    String of(ConfiguredSource source, Request request, CachePolicy policy, JsonNode principal) {
        ArrayNode parts = Json.array()
                .add(source.settings().isNull() ? Json.text(engine + source.name()) : source.settings())
                .add(request.describe())
                .add(policy.name())
                .add(policy.timeToLive().toMillis())
                .add(Claims.lasting(principal));
        return Sha256.of(Json.mapper().writeValueAsBytes(parts));
    }
}
