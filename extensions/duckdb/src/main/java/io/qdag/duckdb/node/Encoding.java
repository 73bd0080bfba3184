package io.qdag.duckdb.node;

import io.qdag.api.sql.SqlBuilder;
import io.qdag.duckdb.database.Database;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBAppender;
import tools.jackson.databind.JsonNode;

/**
 * How a column's values get into DuckDB.
 *
 * @param reading gives the SQL that turns the stored column into the one that queries see
 */
record Encoding(String storedType, Writer writer, UnaryOperator<String> reading) {
    /** The SQL of a column that has no value to tell its type by. It fits wherever a query uses it. */
    static final String UNTYPED = "NULL";

    /** Appends a value that is not null. */
    @FunctionalInterface
    interface Writer {
        void write(DuckDBAppender appender, JsonNode value) throws SQLException;
    }

    static Encoding direct(String type, Writer writer) {
        return new Encoding(type, writer, column -> column);
    }

    /** For the types that the appender does not take. */
    static Encoding throughText(String type, Function<JsonNode, String> text) {
        return new Encoding(
                "VARCHAR", (appender, value) -> appender.append(text.apply(value)), column -> column + "::" + type);
    }

    /** A column that stores nothing. */
    static Encoding constant(String sql) {
        return new Encoding("BOOLEAN", (appender, _) -> appender.appendNull(), _ -> sql);
    }

    /** A column that fails the queries that read it, and no others. */
    static Encoding refused(String type, String reason) {
        var sql = new SqlBuilder().append("error(");
        Database.DIALECT.appendText(sql, reason);
        return constant(sql.append(")::" + type).build().text());
    }
}
