package io.qdag.api.value;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A view of a value as columns and rows.
 *
 * @param rows objects; one that lacks a column's key is null there
 */
public record Table(List<Column> columns, ArrayNode rows) {
    /**
     * Reads a table, an array of objects, or an object with such an array under {@code data} or {@code elements}.
     *
     * @param name what to call the value in an error
     */
    public static Table of(JsonNode value, String name) {
        ArrayNode rows = rowsOf(value)
                .orElseThrow(() -> new QdagException(
                                ErrorCode.INVALID_VALUE, "'" + name + "' is " + Json.kind(value) + ", not a table.")
                        .withHint("A table is an array of objects, or an object with one under 'data' or 'elements'."));
        var declared = new HashMap<String, ColumnType>();
        var seen = new LinkedHashMap<String, @Nullable ColumnType>();
        for (JsonNode column : value.path("columns")) {
            if (column.path("name").isString()) {
                String columnName = column.path("name").stringValue();
                seen.put(columnName, null);
                ColumnType.labelled(column.path("type").asString("")).ifPresent(type -> declared.put(columnName, type));
            }
        }
        for (int index = 0; index < rows.size(); index++) {
            JsonNode row = rows.get(index);
            if (!row.isObject()) {
                throw new QdagException(
                        ErrorCode.INVALID_VALUE,
                        "Row " + (index + 1) + " of '" + name + "' is " + Json.kind(row) + ", not an object.");
            }
            for (Map.Entry<String, JsonNode> cell : row.properties()) {
                seen.put(cell.getKey(), ColumnType.widen(seen.get(cell.getKey()), cell.getValue()));
            }
        }
        var columns = new ArrayList<Column>(seen.size());
        seen.forEach((columnName, type) -> {
            ColumnType stated = declared.get(columnName);
            columns.add(new Column(
                    columnName,
                    stated != null ? stated.reconcile(type) : Objects.requireNonNullElse(type, ColumnType.JSON)));
        });
        return new Table(columns, rows);
    }

    /** The array that would be a value's rows, without looking inside it. */
    public static Optional<ArrayNode> rowsOf(JsonNode value) {
        JsonNode rows =
                value.isArray() ? value : value.path("data").isArray() ? value.path("data") : value.path("elements");
        return rows instanceof ArrayNode array ? Optional.of(array) : Optional.empty();
    }

    /** A row's value in a column; null if the row lacks the key. */
    public static JsonNode cell(JsonNode row, String column) {
        JsonNode value = row.get(column);
        return value != null ? value : Json.nullValue();
    }

    /** Whether this came from {@code []}: no rows, and no word of which columns they would have. */
    public boolean isShapeless() {
        return columns.isEmpty() && rows.isEmpty();
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    /** The value {@code {columns: [{name, type}], data: [...]}}. */
    public ObjectNode toJson() {
        ObjectNode table = Json.object();
        ArrayNode described = table.putArray("columns");
        for (Column column : columns) {
            described
                    .addObject()
                    .put("name", column.name())
                    .put("type", column.type().label());
        }
        return table.set("data", rows);
    }
}
