package io.qdag.jq.value;

import java.util.Arrays;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** jq's order: null, false, true, numbers, strings, arrays, objects. */
public final class Ordering {
    private Ordering() {}

    public static int compare(JsonNode left, JsonNode right, Meter meter) {
        return compare(left, right, 0, meter);
    }

    private static int compare(JsonNode left, JsonNode right, int depth, Meter meter) {
        if (left instanceof StringNode && right instanceof StringNode) {
            meter.read(left.stringValue());
            return Texts.compare(left.stringValue(), right.stringValue());
        }
        if (left.isNumber() && right.isNumber()) {
            return Numbers.compare(left, right);
        }
        int byType = rank(left) - rank(right);
        if (byType != 0 || !left.isContainer()) {
            return byType;
        }
        Values.checkDepth(depth, "Comparison");
        return left.isArray() ? compareArrays(left, right, depth, meter) : compareObjects(left, right, depth, meter);
    }

    private static int compareArrays(JsonNode left, JsonNode right, int depth, Meter meter) {
        int shared = Math.min(left.size(), right.size());
        for (int i = 0; i < shared; i++) {
            meter.tick();
            int order = compare(left.get(i), right.get(i), depth + 1, meter);
            if (order != 0) {
                return order;
            }
        }
        return left.size() - right.size();
    }

    private static int compareObjects(JsonNode left, JsonNode right, int depth, Meter meter) {
        String[] keys = Values.sortedKeys(left, meter);
        int order = Arrays.compare(keys, Values.sortedKeys(right, meter), Texts::compare);
        for (int i = 0; order == 0 && i < keys.length; i++) {
            order = compare(left.get(keys[i]), right.get(keys[i]), depth + 1, meter);
        }
        return order;
    }

    private static int rank(JsonNode value) {
        return switch (value.getNodeType()) {
            case NULL, MISSING -> 0;
            case BOOLEAN -> value.booleanValue() ? 2 : 1;
            case NUMBER -> 3;
            case STRING, BINARY -> 4;
            case ARRAY -> 5;
            case OBJECT, POJO -> 6;
        };
    }

    /** As in jq, NaN equals nothing. */
    public static boolean equal(JsonNode left, JsonNode right, Meter meter) {
        return equal(left, right, 0, meter);
    }

    private static boolean equal(JsonNode left, JsonNode right, int depth, Meter meter) {
        if (left instanceof StringNode) {
            meter.read(left.stringValue());
            return right instanceof StringNode && left.stringValue().equals(right.stringValue());
        }
        if (left.isNumber()) {
            return right.isNumber() && Numbers.compare(left, right) == 0 && !Numbers.isNaN(left);
        }
        if (rank(left) != rank(right) || left.size() != right.size()) {
            return false;
        }
        Values.checkDepth(depth, "Equality check");
        meter.tick(left.size());
        if (left.isArray()) {
            for (int i = 0; i < left.size(); i++) {
                if (!equal(left.get(i), right.get(i), depth + 1, meter)) {
                    return false;
                }
            }
        }
        for (Map.Entry<String, JsonNode> member : left.properties()) {
            JsonNode other = right.get(member.getKey());
            if (other == null || !equal(member.getValue(), other, depth + 1, meter)) {
                return false;
            }
        }
        return true;
    }
}
