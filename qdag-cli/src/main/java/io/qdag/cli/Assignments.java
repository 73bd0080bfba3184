package io.qdag.cli;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import io.qdag.core.schema.Outline;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Applies {@code --set key=value}. The schema says what the text means, so {@code 007} stays text where text is due.
 */
final class Assignments {
    /** Only what would be written back the same way: {@code 007} and {@code 0E8} are codes. */
    private static final Pattern PLAIN_NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,99})(\\.\\d{1,99})?");

    private static final Pattern ANY_NUMBER =
            Pattern.compile("[-+]?(\\d{1,100}\\.?\\d{0,100}|\\.\\d{1,100})([eE][-+]?\\d{1,3})?");

    private Assignments() {}

    static JsonNode apply(List<String> assignments, JsonNode input, Outline schema) {
        var assigned = new HashSet<String>();
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals < 1) {
                throw invalid(assignment, "Write --set key=value.");
            }
            String path = assignment.substring(0, equals);
            List<String> keys = schema.keys().contains(path) ? List.of(path) : List.of(path.split("\\.", -1));
            JsonNode holder = input;
            Outline outline = schema;
            for (String key : keys.subList(0, keys.size() - 1)) {
                holder = holder instanceof ObjectNode object && !object.has(key)
                        ? object.putObject(key)
                        : holder.path(key);
                outline = outline.member(key);
            }
            if (!(holder instanceof ObjectNode object)) {
                throw invalid(assignment, "What it would go into is not an object.");
            }
            JsonNode value = typed(assignment.substring(equals + 1), outline.member(keys.getLast()), assignment);
            if (assigned.add(path)) {
                object.set(keys.getLast(), value);
            } else if (object.get(keys.getLast()) instanceof ArrayNode earlier && value instanceof ArrayNode more) {
                earlier.addAll(more);
            } else {
                throw invalid(assignment, "'" + path + "' is set twice, and it is not a list.");
            }
        }
        return input;
    }

    private static JsonNode typed(String text, Outline outline, String assignment) {
        Set<String> types = outline.types();
        Optional<JsonNode> listed = outline.listedValues().stream()
                .filter(value -> value.isValueNode() && value.asString("null").equals(text))
                .findFirst();
        if (listed.isPresent()) {
            return listed.get();
        }
        boolean open = types.isEmpty();
        if (text.equals("null") && (open || types.contains("null"))) {
            return Json.nullValue();
        }
        if ((text.startsWith("[") && (open || types.contains("array")))
                || (text.startsWith("{") && (open || types.contains("object")))) {
            try {
                return Json.parse(text);
            } catch (JacksonException _) {
                throw invalid(assignment, "The value starts like JSON, but is not valid JSON.");
            }
        }
        if (types.contains("string")) {
            return Json.text(text);
        }
        if ((open || types.contains("boolean")) && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return BooleanNode.valueOf(Boolean.parseBoolean(text));
        }
        if ((open && PLAIN_NUMBER.matcher(text).matches())
                || ((types.contains("integer") || types.contains("number"))
                        && ANY_NUMBER.matcher(text).matches())) {
            var number = new BigDecimal(text);
            return number.scale() <= 0 ? Json.number(number.toBigInteger()) : DecimalNode.valueOf(number);
        }
        if (types.contains("array")) {
            ArrayNode items = Json.array();
            for (String item : text.isEmpty() ? new String[0] : text.split(",", -1)) {
                // An item is never split again, however the schema nests its lists.
                Outline itemOutline = outline.item(items.size());
                items.add(
                        itemOutline.types().contains("array")
                                ? Json.text(item)
                                : typed(item.strip(), itemOutline, assignment));
            }
            return items;
        }
        // If text is not what is due, the schema will say so.
        return Json.text(text);
    }

    private static QdagException invalid(String assignment, String cause) {
        return new QdagException(ErrorCode.INVALID_INPUT, "Cannot use --set " + assignment + "\n" + cause);
    }
}
