package io.qdag.api.value;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.math.BigDecimal;
import java.math.BigInteger;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BigIntegerNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** JSON as QDAG reads and writes it: integers and decimals keep every digit, and a repeated key is an error. */
public final class Json {
    /** The deepest nesting of a value that is read, written or returned. */
    public static final int MAX_DEPTH = 500;

    /**
     * What {@code or_null} gives for null. It is null in every way, except that a SQL placeholder takes it as a request
     * for NULL. It is known by identity, so no input can imitate it.
     */
    public static final JsonNode EXPLICIT_NULL = new NullNode() {};

    /** More than jq can compute, so that every value can be read back from a cache or a snapshot. */
    private static final int MAX_DIGITS = 100_000;

    private static final int PREVIEW_LENGTH = 60;

    private Json() {}

    /** Building a mapper loads hundreds of classes, which work on trees alone does not need. */
    private static final class Lazy {
        static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(MAX_DEPTH)
                                .maxNumberLength(MAX_DIGITS)
                                .build())
                        .build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION, StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .build();
    }

    public static JsonMapper mapper() {
        return Lazy.MAPPER;
    }

    /**
     * Reads one JSON value.
     *
     * @throws JacksonException if the text is anything else
     */
    public static JsonNode parse(String text) {
        return mapper().readValue(text, JsonNode.class);
    }

    public static String write(JsonNode value) {
        return mapper().writeValueAsString(value);
    }

    /** A Java value as JSON. A tree is returned as it is. */
    public static JsonNode of(Object value) {
        try {
            return value instanceof JsonNode tree ? tree : mapper().valueToTree(value);
        } catch (JacksonException failure) {
            throw new QdagException(
                    ErrorCode.INVALID_INPUT,
                    "The value cannot be written as JSON: " + failure.getOriginalMessage(),
                    failure);
        }
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static JsonNode nullValue() {
        return NullNode.getInstance();
    }

    public static JsonNode text(String text) {
        return StringNode.valueOf(text);
    }

    /** An integer in the node that parsing its text would give, so that equal integers are equal nodes. */
    public static JsonNode number(long value) {
        return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
    }

    public static JsonNode number(BigInteger value) {
        return value.bitLength() < Long.SIZE ? number(value.longValue()) : BigIntegerNode.valueOf(value);
    }

    /** Whether a number comes back from its nearest double with every digit. */
    public static boolean fitsDouble(BigDecimal number) {
        double nearest = number.doubleValue();
        return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(number) == 0;
    }

    /** A binary fraction; null for NaN and the infinities, which JSON lacks. */
    public static JsonNode number(double value) {
        return Double.isFinite(value) ? DoubleNode.valueOf(value) : nullValue();
    }

    /** The kind of a value as a message would name it: "a number", "null". */
    public static String kind(JsonNode value) {
        return switch (value.getNodeType()) {
            case ARRAY -> "an array";
            case BOOLEAN -> "a boolean";
            case NUMBER -> "a number";
            case OBJECT, POJO -> "an object";
            case STRING, BINARY -> "text";
            case NULL, MISSING -> "null";
        };
    }

    /** A scalar's JSON, cut short, or else the value's kind: for messages. */
    public static String preview(JsonNode value) {
        if (value.isContainer()) {
            return kind(value);
        }
        String text = write(value);
        return text.length() <= PREVIEW_LENGTH ? text : text.substring(0, PREVIEW_LENGTH) + "...";
    }
}
