package io.qdag.core.identity;

import io.qdag.api.value.Json;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** A principal's claims. */
public final class Claims {
    /** They differ between two tokens of one caller, and say nothing of what that caller may see. */
    private static final Set<String> OF_A_TOKEN = Set.of("iat", "exp", "nbf", "jti", "auth_time");

    private Claims() {}

    /** Those that are the same in each of a caller's tokens, in the order of their names. */
    public static JsonNode lasting(JsonNode principal) {
        var claims = new TreeMap<String, JsonNode>();
        principal.forEachEntry(claims::put);
        claims.keySet().removeAll(OF_A_TOKEN);
        return Json.object().setAll(claims);
    }
}
