package io.qdag.pinot;

import io.qdag.api.sql.SqlBuilder;
import io.qdag.api.sql.SqlDialect;
import io.qdag.pinot.statement.PinotStatement;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Pinot's spelling of generated conditions. Literals stay standard here: {@link PinotStatement} mends those that Pinot
 * would misread, whether a template or its author wrote them.
 */
final class PinotDialect implements SqlDialect {
    static final SqlDialect INSTANCE = new PinotDialect();

    private PinotDialect() {}

    /** Both forms are folded away before sending. This one leaves a column to build a filter on, if one is needed. */
    @Override
    public String constant(boolean holds, @Nullable String column) {
        return holds || column == null
                ? SqlDialect.super.constant(holds, column)
                : "(" + column + " IS NULL AND " + column + " IS NOT NULL)";
    }

    /** Not LIKE, whose regard for case differs between versions of Pinot. */
    @Override
    public void appendContains(SqlBuilder sql, String column, JsonNode text, boolean atStart) {
        appendValue(sql.append("strpos(").append(column).append(", "), text);
        sql.append(atStart ? ") = 0" : ") >= 0");
    }
}
