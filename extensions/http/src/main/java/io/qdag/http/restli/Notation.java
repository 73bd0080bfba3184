package io.qdag.http.restli;

import io.qdag.api.value.Json;
import io.qdag.http.url.UrlText;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Protocol 2.0's text for values: {@code List(a,b)} and {@code (k:v)}, with bare structure and encoded leaves. */
final class Notation {
    /** The part of a complex key that does not identify the entity. */
    private static final String KEY_PARAMETERS = "$params";

    private static final String EMPTY_TEXT = "''";
    private static final Pattern RESERVED = Pattern.compile("[,():'%]");
    private static final Pattern TOKEN = Pattern.compile("List\\(|[,():]|[^,():]+");
    private static final int MOST_DEPTH = 100;

    private Notation() {}

    /** A value for a URL. The protocol has no null, so one inside an array or object is left out. */
    static String forUrl(JsonNode value) {
        return write(value, text -> text.equals(KEY_PARAMETERS) ? text : UrlText.encode(text));
    }

    /** A key for a path, where the server would take {@code ''} for two quotes. */
    static String forPath(JsonNode key) {
        if (key.isNull()
                || key.isArray()
                || (key.isString() && key.stringValue().isEmpty())) {
            throw new IllegalArgumentException("A key is text, a number, a boolean or an object, not "
                    + (key.isString() ? "empty text" : Json.kind(key)) + "."
                    + (key.isArray() ? " For several keys use method: batch_get." : ""));
        }
        return forUrl(key);
    }

    /** How a key is written in a batch's reply: a scalar as it is, an object sorted and without its parameters. */
    static String nameOf(JsonNode key) {
        if (!(key instanceof ObjectNode parts)) {
            return UrlText.plain(key);
        }
        return write(
                Json.object().setAll(parts).without(KEY_PARAMETERS),
                text -> RESERVED.matcher(text).replaceAll(found -> UrlText.encode(found.group())));
    }

    /** The {@link #nameOf name} of an object key however a server ordered and escaped it; null if it is none. */
    static @Nullable String normalName(String written) {
        var tokens = TOKEN.matcher(written)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(ArrayDeque::new));
        try {
            JsonNode key = read(tokens, 0);
            return key.isObject() && tokens.isEmpty() ? nameOf(key) : null;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    private static String write(JsonNode value, UnaryOperator<String> escape) {
        if (value.isArray()) {
            return value.valueStream()
                    .filter(item -> !item.isNull())
                    .map(item -> write(item, escape))
                    .collect(Collectors.joining(",", "List(", ")"));
        }
        if (value.isObject()) {
            return value.propertyStream()
                    .filter(member -> !member.getValue().isNull())
                    .sorted(Map.Entry.comparingByKey())
                    .map(member -> leaf(member.getKey(), escape) + ":" + write(member.getValue(), escape))
                    .collect(Collectors.joining(",", "(", ")"));
        }
        return leaf(UrlText.plain(value), escape);
    }

    private static String leaf(String text, UnaryOperator<String> escape) {
        return text.isEmpty() ? EMPTY_TEXT : escape.apply(text);
    }

    private static JsonNode read(Deque<String> tokens, int depth) {
        if (tokens.isEmpty() || depth > MOST_DEPTH) {
            throw new IllegalArgumentException();
        }
        String token = tokens.pop();
        if (token.equals("List(")) {
            ArrayNode list = Json.array();
            while (hasMember(tokens, list)) {
                list.add(read(tokens, depth + 1));
            }
            return list;
        }
        if (token.equals("(")) {
            ObjectNode object = Json.object();
            while (hasMember(tokens, object)) {
                String name = read(tokens, depth + 1).asString("");
                expect(tokens, ":");
                object.set(name, read(tokens, depth + 1));
            }
            return object;
        }
        return Json.text(
                token.equals(EMPTY_TEXT) ? "" : URLDecoder.decode(token.replace("+", "%2B"), StandardCharsets.UTF_8));
    }

    private static boolean hasMember(Deque<String> tokens, JsonNode soFar) {
        if (")".equals(tokens.peek())) {
            tokens.pop();
            return false;
        }
        if (!soFar.isEmpty()) {
            expect(tokens, ",");
        }
        return true;
    }

    private static void expect(Deque<String> tokens, String token) {
        if (!token.equals(tokens.poll())) {
            throw new IllegalArgumentException();
        }
    }
}
