package io.qdag.duckdb.data;

import io.qdag.api.value.Json;
import io.qdag.duckdb.data.Staging.Conversion;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeType;

/** Finds a column's type from all of its JSON values. Texts stay texts, unless all are ISO dates or times. */
final class JsonColumn {
    private final String name;
    private final @Nullable DeclaredType declared;
    private final Origin origin;
    private final TextColumn asDeclared;
    private final Numbers numbers = new Numbers();
    private final Times times = new Times();
    private final Set<JsonNodeType> elements = EnumSet.noneOf(JsonNodeType.class);
    private @Nullable JsonNode first;
    private boolean allTimes = true;

    JsonColumn(String name, @Nullable DeclaredType declared, Origin origin) {
        this.name = name;
        this.declared = declared;
        this.origin = origin;
        this.asDeclared = new TextColumn(name, declared, ReadOptions.NONE, origin);
    }

    /** A value as the text that {@link #conversion} takes. */
    String text(JsonNode value) {
        return value.isContainer() || declared == DeclaredType.JSON ? Json.write(value) : value.asString();
    }

    void add(JsonNode value, long line) {
        if (declared != null) {
            asDeclared.add(text(value), line);
            return;
        }
        first = Objects.requireNonNullElse(first, value);
        if (value.getNodeType() != first.getNodeType()) {
            throw origin.invalid(
                    line,
                    "Column '" + name + "' has " + Json.kind(value) + " here, but " + Json.kind(first) + " earlier.",
                    "Correct it, or give the column a type, such as columns: {" + name + ": string}.");
        }
        if (value.isString() && allTimes) {
            String time = Times.isYearFirst(value.stringValue()) ? Times.read(value.stringValue(), true) : null;
            allTimes = time != null;
            if (time != null) {
                times.add(time);
            }
        }
        for (JsonNode member : value.isArray() ? value : List.of(value)) {
            if (!member.isNull()) {
                elements.add(member.getNodeType());
            }
            if (member.isNumber()) {
                numbers.add(member.asString());
            }
        }
    }

    Conversion conversion() {
        if (declared != null) {
            return asDeclared.conversion(Set.of(Reading.Way.POINT));
        }
        if (first == null) {
            return Conversion.NULLS;
        }
        if (first.isString() && allTimes && !times.mixesZones()) {
            return new Conversion(times.sqlType(null), text -> Times.read(text, true));
        }
        String scalar = switch (elements.size() == 1 ? elements.iterator().next() : JsonNodeType.OBJECT) {
            case STRING -> "VARCHAR";
            case BOOLEAN -> "BOOLEAN";
            case NUMBER ->
                numbers.sqlType(null)
                        .orElseThrow(() -> origin.invalid(
                                0,
                                "Column '" + name + "' has numbers with more digits than DuckDB can hold exactly.",
                                null));
            default -> "JSON";
        };
        // DuckDB takes a wide number inside JSON through a double, so such lists stay JSON.
        boolean listable = Set.of("VARCHAR", "BOOLEAN", "BIGINT", "DOUBLE").contains(scalar);
        return Conversion.as(!first.isArray() ? scalar : listable ? scalar + "[]" : "JSON");
    }
}
