package io.qdag.jq.value;

import io.qdag.api.value.Budget;
import java.util.HexFormat;
import java.util.Iterator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** JSON text as jq writes it, which differs from Jackson's in numbers, and answers to a meter as it grows. */
public final class JsonWriter {
    private final TextBuilder text;
    private final int limit;
    private final String indent;

    private JsonWriter(Meter meter, int limit, String indent) {
        this.text = new TextBuilder(meter);
        this.limit = limit;
        this.indent = indent;
    }

    public static String write(JsonNode value, Meter meter) {
        return value.isNumber() ? Numbers.format(value) : write(value, "", meter);
    }

    /** With an indent, each member goes on a line of its own. */
    public static String write(JsonNode value, String indent, Meter meter) {
        var writer = new JsonWriter(meter, Integer.MAX_VALUE, indent);
        writer.value(value, 0);
        return writer.text.toString();
    }

    /** What {@code tostring} gives. */
    public static String plain(JsonNode value, Meter meter) {
        return value instanceof StringNode ? value.stringValue() : write(value, meter);
    }

    /**
     * The start of a value's text: right for {@code length} characters, at a cost that the value's size cannot raise.
     */
    public static String prefix(JsonNode value, int length) {
        var writer = new JsonWriter(new Meter(Budget.UNLIMITED), length, "");
        writer.value(value, 0);
        return writer.text.toString();
    }

    private void value(JsonNode value, int depth) {
        if (value.isContainer()) {
            container(value, depth);
        } else if (value.isString()) {
            string(value.stringValue());
        } else {
            text.append(value.isNumber() ? Numbers.format(value) : value.isNull() ? "null" : value.asString());
        }
    }

    private void container(JsonNode container, int depth) {
        text.append(container.isArray() ? '[' : '{');
        Iterator<String> names = container.propertyNames().iterator();
        Iterator<JsonNode> members = container.values().iterator();
        while (members.hasNext() && text.length() < limit) {
            newLine(depth + 1);
            if (names.hasNext()) {
                string(names.next());
                text.append(indent.isEmpty() ? ":" : ": ");
            }
            value(members.next(), depth + 1);
            if (members.hasNext()) {
                text.append(',');
            } else {
                newLine(depth);
            }
        }
        text.append(container.isArray() ? ']' : '}');
    }

    private void newLine(int depth) {
        if (!indent.isEmpty()) {
            text.append('\n').append(indent.repeat(depth));
        }
    }

    private void string(String value) {
        text.append('"');
        for (int i = 0; i < value.length() && i < limit; i++) {
            char next = value.charAt(i);
            if (next >= ' ' && next != '"' && next != '\\' && next != 0x7F) {
                text.append(next);
            } else {
                int known = "\"\\\b\f\n\r\t".indexOf(next);
                text.append(known < 0 ? "\\u" + HexFormat.of().toHexDigits(next) : "\\" + "\"\\bfnrt".charAt(known));
            }
        }
        text.append('"');
    }
}
