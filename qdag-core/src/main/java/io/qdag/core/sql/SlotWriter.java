package io.qdag.core.sql;

import io.qdag.api.sql.SqlBuilder;
import io.qdag.api.sql.SqlDialect;
import io.qdag.api.value.Json;
import tools.jackson.databind.JsonNode;

/** Writes one placeholder's value into a statement. */
final class SlotWriter {
    private SlotWriter() {}

    @SuppressWarnings("ReferenceEquality") // An explicit null is known by identity alone.
    static void write(Statement.Slot slot, JsonNode value, SqlDialect dialect, SqlBuilder sql) {
        Placeholder placeholder = slot.placeholder();
        if (placeholder.form() == Placeholder.Form.CONDITION) {
            new PredicateReader(placeholder).read(value).write(dialect, sql);
        } else if (value.isArray()) {
            writeList(slot, value, dialect, sql);
        } else if (value == Json.EXPLICIT_NULL && placeholder.form() == Placeholder.Form.VALUE) {
            sql.append("NULL");
        } else {
            writeOne(placeholder, value, dialect, sql);
        }
    }

    private static void writeList(Statement.Slot slot, JsonNode values, SqlDialect dialect, SqlBuilder sql) {
        int written = 0;
        for (JsonNode value : values) {
            // A null among values cannot match, but a null among names is a lookup that failed.
            if (value.isNull() && slot.placeholder().form() == Placeholder.Form.VALUE) {
                continue;
            }
            if (written++ > 0) {
                if (!slot.takesSeveral()) {
                    throw slot.placeholder().invalid("gave several values where the SQL has room for one.");
                }
                sql.append(", ");
            }
            writeOne(slot.placeholder(), value, dialect, sql);
        }
        if (written == 0 && !slot.takesNone()) {
            throw slot.placeholder().invalid("gave an empty list, which can stand only in IN (...).");
        }
    }

    private static void writeOne(Placeholder placeholder, JsonNode value, SqlDialect dialect, SqlBuilder sql) {
        if (placeholder.form() == Placeholder.Form.NAME) {
            if (!value.isString()) {
                throw placeholder.invalid("takes a name or a list of names, but got " + Json.kind(value) + ".");
            }
            sql.append(dialect.identifier(name(placeholder, value.stringValue())));
        } else if (value.isNull()) {
            throw placeholder
                    .invalid("is null.")
                    .withHint(
                            "Supply the value; or write '| or_null' for SQL's NULL, or use a {{? }} predicate for an optional filter.");
        } else {
            dialect.appendValue(sql, scalar(placeholder, value));
        }
    }

    static String name(Placeholder placeholder, String name) {
        if (name.isEmpty() || name.chars().anyMatch(Character::isISOControl) || !isUnicode(name)) {
            throw placeholder
                    .invalid("gave text that cannot be a name.")
                    .withDetail("The text is " + Json.preview(Json.text(name)) + ".");
        }
        return name;
    }

    static JsonNode scalar(Placeholder placeholder, JsonNode value) {
        if (!value.isString() && !value.isNumber() && !value.isBoolean()) {
            throw placeholder.invalid("takes text, numbers and booleans, but got " + Json.kind(value) + ".");
        }
        if (value.isString() && !isUnicode(value.stringValue())) {
            throw placeholder.invalid("gave text with half of a surrogate pair, which would reach the source as '?'.");
        }
        return value;
    }

    private static boolean isUnicode(String text) {
        for (int index = 0; index < text.length(); index += Character.charCount(text.codePointAt(index))) {
            if (Character.getType(text.codePointAt(index)) == Character.SURROGATE) {
                return false;
            }
        }
        return true;
    }
}
