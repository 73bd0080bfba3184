package io.qdag.api.value;

import java.util.ArrayDeque;
import java.util.Iterator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BigIntegerNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Estimates of the heap that values take, in bytes, for charging a {@link Budget}. */
public final class Footprint {
    /** An empty array or object. */
    public static final int CONTAINER = 96;
    /** One entry of an object, without its value. Keys are mostly shared. */
    public static final int ENTRY = 48;
    /** One place in an array, without its value. */
    public static final int SLOT = 8;

    private static final int NUMBER = 24;
    private static final int TEXT = 56;

    private Footprint() {}

    public static long ofText(long length) {
        return TEXT + length;
    }

    /** A value without the values inside it. */
    public static long shallow(JsonNode value) {
        return switch (value) {
            case StringNode text -> ofText(text.stringValue().length());
            case ArrayNode array -> CONTAINER + (long) SLOT * array.size();
            case ObjectNode object -> CONTAINER + (long) ENTRY * object.size();
            case BigIntegerNode integer -> TEXT + integer.bigIntegerValue().bitLength() / Byte.SIZE;
            case DecimalNode decimal -> TEXT + decimal.decimalValue().precision();
            default -> value.isNumber() ? NUMBER : 0;
        };
    }

    /** A whole value, or {@code most} if it is larger. Shared parts count each time, so the walk needs a bound. */
    public static long of(JsonNode value, long most) {
        long total = shallow(value);
        if (value.isContainer()) {
            var open = new ArrayDeque<Iterator<JsonNode>>();
            open.push(value.iterator());
            while (total < most && !open.isEmpty()) {
                Iterator<JsonNode> members = open.getFirst();
                if (members.hasNext()) {
                    JsonNode member = members.next();
                    total += shallow(member);
                    if (member.isContainer()) {
                        open.push(member.iterator());
                    }
                } else {
                    open.pop();
                }
            }
        }
        return Math.min(total, most);
    }
}
