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
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import tools.jackson.databind.JsonNode;

/** A node's value as a query sees it: a temporary view, over a temporary table of whatever has to be stored. */
final class InputTable {
    /** DuckDB has no view without a column. Columns whose names start like this are dropped from results. */
    static final String FILLER = "qdag_no_columns_";

    private static final int ROWS_PER_CHECKPOINT = 1024;

    private final DuckDBConnection connection;
    private final String name;
    private final String storage;
    private final boolean shapeless;
    private Map<String, String> expressions = new LinkedHashMap<>();

    InputTable(DuckDBConnection connection, String name, Table table, Budget budget) throws SQLException {
        this.connection = connection;
        this.name = name;
        this.storage = "qdag rows of " + name;
        this.shapeless = table.isShapeless();
        var distinct = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        var encodings = new ArrayList<Encoding>();
        // A table needs a column too, even if it only counts the rows.
        var definitions = new StringJoiner(", ").add("present BOOLEAN");
        for (Column column : table.columns()) {
            if (!distinct.add(column.name())) {
                throw new QdagException(
                                ErrorCode.INVALID_VALUE,
                                "Two columns of '" + name + "' differ only in case, which SQL ignores.")
                        .withDetail("One is '" + column.name() + "'.");
            }
            budget.checkpoint();
            Encoding encoding = Encodings.choose(name, column, table.rows());
            String stored = "c" + encodings.size();
            definitions.add(stored + " " + encoding.storedType());
            expressions.put(column.name(), encoding.reading().apply(stored));
            encodings.add(encoding);
        }
        execute("CREATE TEMP TABLE " + Database.DIALECT.identifier(storage) + " (" + definitions + ")");
        append(table, encodings, budget);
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
                + Database.DIALECT.identifier(storage));
    }

    private void append(Table table, List<Encoding> encodings, Budget budget) throws SQLException {
        String[] names = table.columnNames().toArray(String[]::new);
        try (DuckDBAppender appender = connection.createAppender("temp", "main", storage)) {
            for (int row = 0; row < table.rows().size(); row++) {
                if (row % ROWS_PER_CHECKPOINT == 0) {
                    budget.checkpoint();
                }
                JsonNode cells = table.rows().get(row);
                appender.beginRow().append(true);
                for (int column = 0; column < names.length; column++) {
                    JsonNode cell = cells.get(names[column]);
                    if (cell == null || cell.isNull()) {
                        appender.appendNull();
                    } else {
                        encodings.get(column).writer().write(appender, cell);
                    }
                }
                appender.endRow();
            }
            // Closing would flush too, but would keep quiet about a failure, and so lose rows.
            appender.flush();
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
