package io.qdag.runs.format;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import java.io.StringWriter;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * JSON that reads back as the very values that were written, so that sleeping changes no result. Plain JSON would turn
 * a binary fraction into a decimal, which computes and prints differently. Here a binary one, and nothing else, has a
 * lower-case {@code e}: {@code 0.1e0}. The text is ASCII, whatever the database's encoding.
 */
public final class ExactJson {
    /** Room for the deepest value that may be returned, inside any envelope. */
    private static final int DEPTH = Json.MAX_DEPTH + 16;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .streamWriteConstraints(
                    StreamWriteConstraints.builder().maxNestingDepth(DEPTH).build())
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private ExactJson() {}

    /**
     * Writes a tree.
     *
     * @throws QdagException if it is nested too deeply to be read back
     */
    public static String write(JsonNode value) {
        var text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            write(value, out);
        } catch (StreamConstraintsException _) {
            throw new QdagException(
                    ErrorCode.TOO_DEEP,
                    "A value that is nested more than " + Json.MAX_DEPTH + " deep cannot be stored.");
        }
        return text.toString();
    }

    /**
     * Reads one value.
     *
     * @throws JacksonException if the text is anything else
     */
    public static JsonNode read(String text) {
        try (JsonParser in = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            in.nextToken();
            JsonNode value = read(in);
            if (in.nextToken() != null) {
                throw new StreamReadException(in, "There is text after the value");
            }
            return value;
        }
    }

    private static void write(JsonNode value, JsonGenerator out) {
        switch (value.getNodeType()) {
            case OBJECT -> {
                out.writeStartObject();
                value.forEachEntry((key, member) -> write(member, out.writeName(key)));
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                value.forEach(item -> write(item, out));
                out.writeEndArray();
            }
            case NUMBER -> writeNumber(value, out);
            case STRING, BINARY -> out.writeString(value.asString());
            case BOOLEAN -> out.writeBoolean(value.booleanValue());
            case NULL, MISSING -> out.writeNull();
            case POJO -> write(Json.parse(Json.write(value)), out);
        }
    }

    private static void writeNumber(JsonNode value, JsonGenerator out) {
        String digits = value.numberValue().toString();
        if (value.isIntegralNumber()) {
            out.writeNumber(digits);
        } else if (value.isBigDecimal()) {
            out.writeNumber(value.decimalValue().scale() == 0 ? digits + "E0" : digits);
        } else if (Double.isFinite(value.doubleValue())) {
            out.writeNumber(digits.contains("E") ? digits.replace('E', 'e') : digits + "e0");
        } else {
            out.writeNull();
        }
    }

    private static JsonNode read(JsonParser in) {
        return switch (in.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = Json.object();
                for (String key = in.nextName(); key != null; key = in.nextName()) {
                    in.nextToken();
                    object.set(key, read(in));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = Json.array();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(in));
                }
                yield array;
            }
            case VALUE_STRING -> Json.text(in.getString());
            case VALUE_NUMBER_INT ->
                in.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? Json.number(in.getBigIntegerValue())
                        : Json.number(in.getLongValue());
            case VALUE_NUMBER_FLOAT ->
                in.getString().contains("e")
                        ? Json.number(in.getDoubleValue())
                        : DecimalNode.valueOf(in.getDecimalValue());
            case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(in.getBooleanValue());
            case VALUE_NULL -> Json.nullValue();
            case null, default -> throw new StreamReadException(in, "A value is missing");
        };
    }
}
