package io.qdag.core.cache;

import io.qdag.api.source.Request;
import io.qdag.api.value.Json;
import io.qdag.core.config.CachePolicy;
import io.qdag.core.config.ConfiguredSource;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Names a reply by everything that it could depend on. A hash, so that the shared tier holds no SQL, claim or secret.
 */
final class CacheKeys {
    /** They differ between two tokens of one caller, and say nothing of what that caller may see. */
    private static final Set<String> TOKEN_CLAIMS = Set.of("iat", "exp", "nbf", "jti", "auth_time");

    /** Nothing says that a source made in code is the same in another engine. */
    private final String engine = UUID.randomUUID().toString();

    String of(ConfiguredSource source, Request request, CachePolicy policy, JsonNode principal) {
        var claims = new TreeMap<String, JsonNode>();
        principal.forEachEntry(claims::put);
        claims.keySet().removeAll(TOKEN_CLAIMS);
        ArrayNode parts = Json.array()
                .add(source.settings().isNull() ? Json.text(engine + source.name()) : source.settings())
                .add(request.describe())
                .add(policy.name())
                .add(policy.timeToLive().toMillis())
                .add(Json.object().setAll(claims));
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256")
                            .digest(Json.mapper().writeValueAsBytes(parts)));
        } catch (NoSuchAlgorithmException failure) {
            throw new IllegalStateException("Every JDK has SHA-256.", failure);
        }
    }
}
