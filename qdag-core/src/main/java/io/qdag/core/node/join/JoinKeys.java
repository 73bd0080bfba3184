package io.qdag.core.node.join;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.error.Suggestions;
import io.qdag.api.value.Column;
import io.qdag.api.value.ColumnType;
import io.qdag.api.value.Json;
import io.qdag.api.value.Table;
import io.qdag.core.node.IsoTimes;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Reads rows' keys as values whose equality is the join's, and refuses keys that could never match. */
final class JoinKeys {
    private static final Object NULL = new Object();

    private final List<String> columns;
    /** For each column, a value of it that was seen and the table that had it. */
    private final Map<String, Map.Entry<JsonNode, String>> samples = new HashMap<>();

    /** The columns that some table says are dates or timestamps. Sources spell one moment in different ways. */
    private final Set<String> times;

    JoinKeys(List<String> columns, List<Side> sides) {
        this.columns = columns;
        sides.forEach(this::requireColumns);
        times = sides.stream()
                .flatMap(side -> side.table().columns().stream())
                .filter(column -> column.type() == ColumnType.DATE || column.type() == ColumnType.TIMESTAMP)
                .map(Column::name)
                .collect(Collectors.toSet());
    }

    private void requireColumns(Side side) {
        List<String> names = side.table().columnNames();
        for (String column : columns) {
            if (!side.table().isShapeless() && !names.contains(column)) {
                throw new QdagException(
                                ErrorCode.INVALID_VALUE,
                                "'" + side.name() + "' has no column '" + column + "' to join on.")
                        .withHint(Suggestions.hint(column, names));
            }
        }
    }

    Object of(JsonNode row, Side side) {
        if (columns.size() == 1) {
            return part(row, columns.getFirst(), side);
        }
        var parts = new Object[columns.size()];
        Arrays.setAll(parts, index -> part(row, columns.get(index), side));
        return Arrays.asList(parts);
    }

    private Object part(JsonNode row, String column, Side side) {
        JsonNode value = Table.cell(row, column);
        if (value.isNull()) {
            return NULL;
        }
        if (value.isContainer()) {
            throw new QdagException(
                    ErrorCode.INVALID_VALUE,
                    "The key '" + column + "' is " + Json.kind(value) + " in '" + side.name()
                            + "', but a key is text, a number or a boolean.");
        }
        Map.Entry<JsonNode, String> sample = samples.computeIfAbsent(column, _ -> Map.entry(value, side.name()));
        if (sample.getKey().getNodeType() != value.getNodeType()) {
            throw new QdagException(
                            ErrorCode.INVALID_VALUE,
                            "The key '" + column + "' is " + Json.kind(sample.getKey()) + " in '" + sample.getValue()
                                    + "' but " + Json.kind(value) + " in '" + side.name() + "', and those never match.")
                    .withHint("Convert one side, with CAST in SQL or with tostring or tonumber in jq.");
        }
        if (value.isString()) {
            LocalDateTime time = times.contains(column) ? IsoTimes.read(value.stringValue()) : null;
            return time != null ? time : value.stringValue();
        }
        if (!value.isNumber()) {
            return value;
        }
        if (value.isInt() || value.isLong()) {
            return value.longValue();
        }
        // One form for each number, so that 1 matches 1.0.
        BigDecimal number = value.decimalValue().stripTrailingZeros();
        boolean fitsLong = number.scale() <= 0
                && (long) number.precision() - number.scale() <= 19
                && number.toBigInteger().bitLength() < Long.SIZE;
        return fitsLong ? (Object) number.longValue() : number;
    }
}
