package io.qdag.duckdb.node;

import io.qdag.api.sql.SqlBuilder;
import io.qdag.duckdb.database.Database;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import tools.jackson.databind.JsonNode;

/**
 * How a column's values get into DuckDB.
 *
 * @param reading gives the SQL that turns the column that is sent into the one that queries see
 */
record Encoding(Type sentType, Writer writer, UnaryOperator<String> reading) {
    /** The SQL of a column that has no value to tell its type by. It fits wherever a query uses it. */
    static final String UNTYPED = "NULL";

    /** Makes a native object, which its caller closes. */
    @FunctionalInterface
    interface Type {
        DuckDBLogicalType create() throws SQLException;
    }

    /** Sends a value that is not null. */
    @FunctionalInterface
    interface Writer {
        void write(DuckDBWritableVector vector, int row, JsonNode value);
    }

    static Encoding direct(DuckDBColumnType type, Writer writer) {
        return new Encoding(() -> DuckDBLogicalType.of(type), writer, column -> column);
    }

    /** For the types that a vector does not take. */
    static Encoding throughText(String type, Function<JsonNode, String> text) {
        return direct(DuckDBColumnType.VARCHAR, (vector, row, value) -> vector.setString(row, text.apply(value)))
                .readAs(column -> column + "::" + type);
    }

    /** A column that sends nothing. */
    static Encoding constant(String sql) {
        return direct(DuckDBColumnType.BOOLEAN, (vector, row, _) -> vector.setNull(row))
                .readAs(_ -> sql);
    }

    /** A column that fails the queries that read it, and no others. */
    static Encoding refused(String type, String reason) {
        var sql = new SqlBuilder().append("error(");
        Database.DIALECT.appendText(sql, reason);
        return constant(sql.append(")::" + type).build().text());
    }

    Encoding readAs(UnaryOperator<String> sql) {
        return new Encoding(sentType, writer, sql);
    }
}
