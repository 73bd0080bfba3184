package io.qdag.duckdb.node;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Column;
import io.qdag.api.value.Table;
import io.qdag.duckdb.database.Database;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.duckdb.DuckDBConnection;

/** A node's value as a query sees it: a temporary view over a scan of its rows. */
final class InputTable {
    /** DuckDB has no view without a column. Columns whose names start like this are dropped from results. */
    static final String FILLER = "qdag_no_columns_";

    private final DuckDBConnection connection;
    private final String name;
    private final String scan;
    private final boolean shapeless;
    private Map<String, String> expressions = new LinkedHashMap<>();

    InputTable(DuckDBConnection connection, RowScans.Offer offer, String name, Table table, Budget budget)
            throws SQLException {
        this.connection = connection;
        this.name = name;
        this.shapeless = table.isShapeless();
        var distinct = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        var encodings = new ArrayList<Encoding>();
        for (Column column : table.columns()) {
            if (!distinct.add(column.name())) {
                throw new QdagException(
                                ErrorCode.INVALID_VALUE,
                                "Two columns of '" + name + "' differ only in case, which SQL ignores.")
                        .withDetail("One is '" + column.name() + "'.");
            }
            budget.checkpoint();
            Encoding encoding = Encodings.choose(name, column, table.rows());
            expressions.put(column.name(), encoding.reading().apply("c" + encodings.size()));
            encodings.add(encoding);
        }
        scan = offer.add(new RowScans.Rows(table.rows(), table.columnNames(), encodings));
        define(expressions);
    }

    String name() {
        return name;
    }

    /** Whether it came from {@code []}, and so has whatever columns the query names. */
    boolean isShapeless() {
        return shapeless;
    }

    /** A copy of the view's columns, each with its SQL. */
    Map<String, String> columns() {
        return new LinkedHashMap<>(expressions);
    }

    void define(Map<String, String> columns) throws SQLException {
        expressions = columns;
        var items = new StringJoiner(", ").setEmptyValue("NULL AS " + Database.DIALECT.identifier(FILLER + name));
        columns.forEach((column, sql) -> items.add(sql + " AS " + Database.DIALECT.identifier(column)));
        execute("CREATE OR REPLACE TEMP VIEW " + Database.DIALECT.identifier(name) + " AS SELECT " + items + " FROM "
                + scan);
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
