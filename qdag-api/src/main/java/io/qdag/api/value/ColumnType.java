package io.qdag.api.value;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a column holds. Timestamps and dates are ISO 8601 text, and bytes are base64. */
public enum ColumnType {
    STRING,
    INTEGER,
    NUMBER,
    BOOLEAN,
    TIMESTAMP,
    DATE,
    BYTES,
    JSON;

    private static final Map<String, ColumnType> BY_LABEL =
            Arrays.stream(values()).collect(Collectors.toMap(ColumnType::label, type -> type));

    private final String label = name().toLowerCase(Locale.ROOT);

    /** The name in a table's {@code columns}. */
    public String label() {
        return label;
    }

    public static Optional<ColumnType> labelled(String label) {
        return Optional.ofNullable(BY_LABEL.get(label));
    }

    /** The narrowest type that holds both a column's earlier values and one more; null while all are null. */
    public static @Nullable ColumnType widen(@Nullable ColumnType earlier, JsonNode value) {
        ColumnType next = switch (value.getNodeType()) {
            case NULL, MISSING -> earlier;
            case STRING -> STRING;
            case BOOLEAN -> BOOLEAN;
            case NUMBER -> value.isIntegralNumber() ? INTEGER : NUMBER;
            case ARRAY, OBJECT, POJO, BINARY -> JSON;
        };
        if (earlier == null || next == null || earlier == next) {
            return next;
        }
        return earlier.isNumeric() && next.isNumeric() ? NUMBER : JSON;
    }

    /**
     * The type of a column that was declared as this and was seen to hold that. The values win a disagreement, since an
     * expression may have changed the rows and left the declaration.
     */
    public ColumnType reconcile(@Nullable ColumnType seen) {
        boolean agrees = seen == null
                || this == JSON
                || (this == NUMBER && seen == INTEGER)
                || (seen == STRING && (this == TIMESTAMP || this == DATE || this == BYTES));
        return agrees || seen == null ? this : seen;
    }

    private boolean isNumeric() {
        return this == INTEGER || this == NUMBER;
    }
}
