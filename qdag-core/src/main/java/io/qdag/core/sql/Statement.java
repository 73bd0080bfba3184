package io.qdag.core.sql;

import io.qdag.api.sql.BoundSql;
import io.qdag.api.sql.SqlBuilder;
import io.qdag.api.sql.SqlDialect;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A template without fragments, as steps that write it out. */
record Statement(List<Part> parts) {
    sealed interface Part {}

    record Text(String sql) implements Part {}

    /**
     * A placeholder's place.
     *
     * @param takesSeveral whether a comma list can stand here
     * @param takesNone whether an empty one can
     */
    record Slot(Placeholder placeholder, boolean takesSeveral, boolean takesNone) implements Part {}

    /**
     * A comma in a list whose items may turn out empty. Each side is the placeholders that make it up, or null if it
     * has an item that is always there.
     */
    record Comma(
            @Nullable List<Placeholder> before, @Nullable List<Placeholder> after) implements Part {}

    /**
     * The start of {@code x IN (...)} with only placeholders in the list. No spelling of an empty list works on every
     * engine, so then the parts up to the matching {@link End} give way to a constant.
     *
     * @param column the left side, if it is a plain column or one name placeholder
     */
    record Membership(
            int id,
            List<Placeholder> items,
            boolean negated,
            @Nullable Part column) implements Part {}

    record End(int id) implements Part {}

    /**
     * Writes the statement.
     *
     * @param values of the placeholders, by their indexes
     */
    BoundSql bind(JsonNode[] values, SqlDialect dialect) {
        var sql = new SqlBuilder();
        int skipped = -1;
        for (Part part : parts) {
            if (skipped >= 0) {
                skipped = part instanceof End end && end.id() == skipped ? -1 : skipped;
                continue;
            }
            switch (part) {
                case Text text -> sql.append(text.sql());
                case Slot slot ->
                    SlotWriter.write(slot, values[slot.placeholder().index()], dialect, sql);
                case Comma comma ->
                    sql.append(areEmpty(comma.before(), values) || areEmpty(comma.after(), values) ? "" : ",");
                case Membership membership -> {
                    if (areEmpty(membership.items(), values)) {
                        String column = membership.column() == null
                                ? null
                                : new Statement(List.of(membership.column()))
                                        .bind(values, dialect)
                                        .text();
                        sql.append(dialect.constant(membership.negated(), column));
                        skipped = membership.id();
                    }
                }
                case End _ -> {}
            }
        }
        return sql.build();
    }

    private static boolean areEmpty(@Nullable List<Placeholder> items, JsonNode[] values) {
        if (items == null) {
            return false;
        }
        for (Placeholder item : items) {
            JsonNode value = values[item.index()];
            if (!value.isArray()) {
                return false;
            }
            for (JsonNode member : value) {
                if (!member.isNull()) {
                    return false;
                }
            }
        }
        return true;
    }
}
