package io.qdag.runs.format;

import io.qdag.api.value.Json;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** SHA-256, in hexadecimal. */
public final class Digests {
    private Digests() {}

    public static String of(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("Every JDK has SHA-256.", impossible);
        }
    }

    /** The same for two values that differ only in the order of their keys. */
    public static String of(JsonNode value) {
        return of(ExactJson.write(sorted(value)));
    }

    private static JsonNode sorted(JsonNode value) {
        if (value.isArray()) {
            return Json.array().addAll(value.valueStream().map(Digests::sorted).toList());
        }
        if (!value.isObject()) {
            return value;
        }
        var members = new TreeMap<String, JsonNode>();
        value.forEachEntry((key, member) -> members.put(key, sorted(member)));
        return Json.object().setAll(members);
    }
}
