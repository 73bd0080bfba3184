package io.qdag.core.node.sqlite;

import io.qdag.api.value.Budget;
import io.qdag.api.value.Column;
import io.qdag.api.value.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;

/** Fills one table of a workspace, many rows to a statement, since a call into SQLite costs more than a row does. */
final class Loader {
    private static final int ROWS_PER_INSERT = 32;

    private final Connection connection;
    private final String table;
    private final List<Column> columns;
    private final @Nullable PreparedStatement[] insertsByRows = new PreparedStatement[ROWS_PER_INSERT + 1];

    Loader(Connection connection, String table, List<Column> columns) {
        this.connection = connection;
        this.table = table;
        this.columns = columns;
    }

    void load(ArrayNode rows, SqliteValues values, Budget budget) throws SQLException {
        int row = 0;
        while (row < rows.size()) {
            int count = Math.min(ROWS_PER_INSERT, rows.size() - row);
            PreparedStatement insert = insert(count);
            int parameter = 1;
            for (int end = row + count; row < end; row++) {
                for (Column column : columns) {
                    values.bindCell(insert, parameter++, Table.cell(rows.get(row), column.name()), column, table);
                }
            }
            insert.execute();
            if (row < rows.size()) {
                budget.checkpoint();
            }
        }
    }

    private PreparedStatement insert(int rows) throws SQLException {
        PreparedStatement insert = insertsByRows[rows];
        if (insert == null) {
            String row = columns.isEmpty() ? "NULL" : String.join(",", Collections.nCopies(columns.size(), "?"));
            insert = connection.prepareStatement("INSERT INTO " + SqliteDialect.INSTANCE.identifier(table) + " VALUES "
                    + String.join(",", Collections.nCopies(rows, "(" + row + ")")));
            insertsByRows[rows] = insert;
        }
        return insert;
    }
}
