package io.qdag.jq.value;

import io.qdag.api.value.Footprint;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * JSON text as jq reads it, for {@code fromjson}: unlike Jackson it takes {@code nan}, lets a repeated key win, charges
 * as it builds, and fails in jq's words.
 */
public final class JsonReader {
    private static final String STRUCTURE = "[]{},:\"";
    private static final int END = -1;

    private final String text;
    private final Meter meter;
    private int at;

    public JsonReader(String text, Meter meter) {
        this.text = text;
        this.meter = meter;
        this.at = text.startsWith("\uFEFF") ? 1 : 0;
    }

    /** Reads a text that holds exactly one value. */
    public static JsonNode parse(String text, Meter meter) {
        var reader = new JsonReader(text, meter);
        try {
            if (!reader.hasNext()) {
                throw new JqError("Expected JSON value");
            }
            JsonNode value = reader.next();
            if (reader.hasNext()) {
                reader.next();
                throw new JqError("Unexpected extra JSON values");
            }
            return value;
        } catch (JqError error) {
            meter.chargeText(text.length());
            throw new JqError(error.value().stringValue() + " (while parsing '" + text + "')");
        }
    }

    /** A number, NaN or an infinity; null if the text is none of them. */
    public static @Nullable JsonNode number(String text, Meter meter) {
        meter.tick(text.length());
        JsonNode number = Numbers.parse(text);
        if (number != null) {
            return number.isDouble() ? meter.number(number.doubleValue()) : number;
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "-nan", "+nan" -> meter.number(Double.NaN);
            case "infinity", "+infinity", "inf", "+inf" -> meter.number(Double.POSITIVE_INFINITY);
            case "-infinity", "-inf" -> meter.number(Double.NEGATIVE_INFINITY);
            default -> null;
        };
    }

    public boolean hasNext() {
        return peek() != END;
    }

    /** The next of a sequence of values. */
    public JsonNode next() {
        return value(0);
    }

    private JsonNode value(int depth) {
        int first = peek();
        if (depth >= Values.DEEPEST && (first == '[' || first == '{')) {
            throw unexpected("Exceeds depth limit for parsing");
        }
        return switch (first) {
            case '[' -> array(depth);
            case '{' -> object(depth);
            case '"' -> meter.text(string());
            case ']', '}' -> throw unexpected("Unmatched '" + (char) first + "'");
            case ',' -> throw unexpected("Expected value before ','");
            case ':' -> throw unexpected("Expected string key before ':'");
            case END -> throw unexpected("Unfinished JSON term");
            default -> word();
        };
    }

    private JsonNode array(int depth) {
        at++;
        try (var elements = new ArrayBuilder(meter)) {
            boolean more = !accept(']');
            while (more) {
                if (peek() == ']') {
                    throw unexpected("Expected another array element");
                }
                elements.accept(value(depth + 1));
                more = continues(']');
            }
            return elements.build();
        }
    }

    private JsonNode object(int depth) {
        at++;
        ObjectNode object = Values.object(meter, 0);
        boolean more = !accept('}');
        while (more) {
            if (peek() == '}') {
                throw unexpected("Expected another key-value pair");
            }
            JsonNode key = value(depth + 1);
            if (!key.isString()) {
                throw unexpected("Object keys must be strings");
            } else if (!accept(':')) {
                throw unexpected("Objects must consist of key:value pairs");
            }
            meter.charge(Footprint.ENTRY);
            object.set(key.stringValue(), value(depth + 1));
            more = continues('}');
        }
        return object;
    }

    private boolean continues(char closing) {
        if (accept(closing)) {
            return false;
        } else if (accept(',')) {
            return true;
        }
        throw unexpected("Expected separator between values");
    }

    private String string() {
        var value = new StringBuilder();
        for (at++; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next == '"') {
                at++;
                return Texts.wellFormed(value.toString());
            } else if (next == '\\' && at + 1 < text.length()) {
                int escaped = Texts.unescape(text, ++at);
                if (escaped < 0) {
                    throw failure("Invalid escape");
                }
                at += text.charAt(at) == 'u' ? 4 : 0;
                value.append((char) escaped);
            } else {
                value.append(next);
            }
        }
        throw failure("Unfinished string");
    }

    private JsonNode word() {
        int start = at;
        while (at < text.length() && !isBlank(text.charAt(at)) && STRUCTURE.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        JsonNode value = switch (word) {
            case "null" -> Values.NULL;
            case "true", "false" -> Values.bool(word.equals("true"));
            default -> number(word, meter);
        };
        if (value != null) {
            return value;
        } else if (word.startsWith("'")) {
            throw failure("Invalid string literal; expected \", but got '");
        }
        boolean likeKeyword = word.startsWith("t") || word.startsWith("f") || word.startsWith("nu");
        throw failure(likeKeyword ? "Invalid literal" : "Invalid numeric literal");
    }

    private boolean accept(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    private int peek() {
        while (at < text.length() && isBlank(text.charAt(at))) {
            at++;
        }
        return at < text.length() ? text.charAt(at) : END;
    }

    private static boolean isBlank(char character) {
        return character == ' ' || character == '\n' || character == '\t' || character == '\r';
    }

    private JqError unexpected(String problem) {
        return failure(peek() == END ? "Unfinished JSON term" : problem);
    }

    private JqError failure(String problem) {
        int read = Math.min(at + 1, text.length());
        long line = 1 + text.chars().limit(read).filter(c -> c == '\n').count();
        int column = read - text.lastIndexOf('\n', read - 1) - 1;
        return new JqError(
                problem + (at >= text.length() ? " at EOF" : "") + " at line " + line + ", column " + column);
    }
}
