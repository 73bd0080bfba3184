package io.qdag.api.value;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The rows from {@code start}, counted from 0, and at most {@code count} of them. */
public record Page(int start, int count) {
    /** Reads {@code {start, count}}. Without a start it is 0, without a count there is no end, and null is all rows. */
    public static Page of(JsonNode value) {
        if (!value.isObject() && !value.isNull()) {
            throw invalid("A page is an object {start, count}, not " + Json.kind(value) + ".");
        }
        for (String key : value.propertyNames()) {
            if (!key.equals("start") && !key.equals("count")) {
                throw invalid("A page has 'start' and 'count', but no '" + key + "'.");
            }
        }
        return new Page(bound(value, "start", 0), bound(value, "count", Integer.MAX_VALUE));
    }

    /** The index after the page's last row. */
    public long end() {
        return (long) start + count;
    }

    public <T> List<T> slice(List<T> all) {
        return all.subList(Math.min(start, all.size()), (int) Math.min(end(), all.size()));
    }

    private static int bound(JsonNode page, String key, int otherwise) {
        JsonNode value = page.path(key);
        if (value.isMissingNode() || value.isNull()) {
            return otherwise;
        }
        if (!value.isNumber() || !value.canConvertToInt() || value.intValue() < 0) {
            throw invalid("A page's " + key + " is a whole number from 0 to " + Integer.MAX_VALUE + ".")
                    .withDetail("It is " + Json.preview(value) + ".");
        }
        return value.intValue();
    }

    private static QdagException invalid(String message) {
        return new QdagException(ErrorCode.INVALID_VALUE, message);
    }
}
