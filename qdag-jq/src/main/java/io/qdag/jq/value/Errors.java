package io.qdag.jq.value;

import java.nio.charset.StandardCharsets;
import tools.jackson.databind.JsonNode;

/** Errors in jq's own words, since programs read them in {@code catch}. */
public final class Errors {
    private static final int PREVIEW = 29;

    private Errors() {}

    /** For example {@code number (1) has no keys}. */
    public static JqError of(JsonNode value, String complaint) {
        return new JqError(describe(value) + " " + complaint);
    }

    public static JqError of(JsonNode left, JsonNode right, String complaint) {
        return new JqError(describe(left) + " and " + describe(right) + " " + complaint);
    }

    public static JqError cannotIndex(JsonNode target, JsonNode key) {
        return new JqError("Cannot index " + Values.type(target) + " with " + describe(key));
    }

    public static JqError cannotIterate(JsonNode target) {
        return new JqError("Cannot iterate over " + describe(target));
    }

    public static JqError badKey(JsonNode key) {
        return new JqError("Cannot use " + describe(key) + " as object key");
    }

    public static String describe(JsonNode value) {
        return Values.type(value) + " (" + preview(value) + ")";
    }

    /** A value's JSON, cut short with an ellipsis before its closing mark. */
    public static String preview(JsonNode value) {
        byte[] text = JsonWriter.prefix(value, PREVIEW + 1).getBytes(StandardCharsets.UTF_8);
        if (text.length <= PREVIEW) {
            return new String(text, StandardCharsets.UTF_8);
        }
        String closing = value.isString() ? "\"" : value.isArray() ? "]" : value.isObject() ? "}" : "";
        int length = PREVIEW - "...".length() - closing.length();
        while ((text[length] & 0xC0) == 0x80) {
            length--;
        }
        return new String(text, 0, length, StandardCharsets.UTF_8) + "..." + closing;
    }
}
