package io.qdag.core.node.sqlite;

import io.qdag.api.value.Column;
import io.qdag.api.value.ColumnType;
import io.qdag.api.value.Json;
import io.qdag.core.node.IsoTimes;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * SQLite compares times as text, so {@code day >= '2024-01-01T00:00:00Z'} would lose the first day, which every other
 * engine keeps. A placeholder's time is therefore spelt as the column that it is compared with spells its own.
 */
final class ComparedTimes {
    private static final Pattern FULL_TIME = Pattern.compile(".{10}T\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z?");

    private ComparedTimes() {}

    static JsonNode speltLike(String column, JsonNode value, List<TableShape> tables, List<ArrayNode> rows) {
        LocalDateTime time = value.isString() ? IsoTimes.read(value.stringValue()) : null;
        if (time == null) {
            return value;
        }
        Set<String> spellings = new HashSet<>();
        for (int table = 0; table < tables.size(); table++) {
            for (Column candidate : tables.get(table).columns()) {
                if (candidate.name().equalsIgnoreCase(column)) {
                    spellings.add(spell(time, candidate, rows.get(table), value.stringValue()));
                }
            }
        }
        return spellings.size() == 1 ? Json.text(spellings.iterator().next()) : value;
    }

    private static String spell(LocalDateTime time, Column column, ArrayNode rows, String written) {
        String full = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        if (column.type() == ColumnType.DATE) {
            return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                    ? time.toLocalDate().toString()
                    : full;
        }
        if (column.type() != ColumnType.TIMESTAMP) {
            return written;
        }
        String sample = rows.valueStream()
                .map(row -> row.path(column.name()))
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue)
                .findFirst()
                .orElse("");
        if (!FULL_TIME.matcher(sample).matches()) {
            return written;
        }
        return sample.endsWith("Z") ? full + "Z" : full;
    }
}
