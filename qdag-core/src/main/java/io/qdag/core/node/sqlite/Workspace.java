package io.qdag.core.node.sqlite;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Column;
import io.qdag.api.value.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** A database with one query's tables and prepared statements. A run fills it, reads it and rolls it back. */
final class Workspace implements AutoCloseable {
    private static final int STEPS_PER_CHECKPOINT = 2000;
    private static final int ROWS_PER_INSERT = 32;

    /** What must be the same for a run to use a workspace. */
    record Layout(String sql, List<TableShape> tables) {}

    private record Loader(String table, List<Column> columns, PreparedStatement one, PreparedStatement several) {}

    private final Layout layout;
    private final SqliteText text;
    private final Connection connection;
    private final List<Loader> loaders = new ArrayList<>();
    private final PreparedStatement query;
    private final PreparedStatement begin;
    private final PreparedStatement rollback;
    private final ResultReader reader;
    private final Watch watch = new Watch();

    /** SQLite heeds neither interrupts nor timeouts, only this. */
    private static final class Watch extends ProgressHandler {
        Budget budget = Budget.UNLIMITED;

        @Nullable
        RuntimeException stop;

        @Override
        protected int progress() {
            try {
                budget.checkpoint();
                return 0;
            } catch (RuntimeException reason) {
                stop = reason;
                return 1;
            }
        }
    }

    Workspace(Layout layout) throws SQLException {
        this.layout = layout;
        this.text = new SqliteText(layout.sql());
        this.connection = Databases.open();
        try {
            var schema = new Schema(connection, text, layout.tables());
            query = schema.prepare();
            for (TableShape table : layout.tables()) {
                List<Column> columns = schema.loaded(table);
                loaders.add(new Loader(
                        table.name(),
                        columns,
                        insert(table.name(), columns, 1),
                        insert(table.name(), columns, ROWS_PER_INSERT)));
            }
            reader = new ResultReader(text.asksForFractions());
            begin = connection.prepareStatement("BEGIN");
            rollback = connection.prepareStatement("ROLLBACK");
            ProgressHandler.setHandler(connection, STEPS_PER_CHECKPOINT, watch);
        } catch (SQLException | RuntimeException failure) {
            Databases.close(connection);
            throw failure;
        }
    }

    Layout layout() {
        return layout;
    }

    Table query(List<ArrayNode> rows, List<JsonNode> parameters, Budget budget) throws SQLException {
        if (query.getParameterMetaData().getParameterCount() != parameters.size()) {
            throw new QdagException(
                            ErrorCode.SQL_FAILED,
                            "The query has a parameter of SQLite's own, such as ?, :name or $name, which would be null.")
                    .withHint("Write values as {{ ... }}.");
        }
        watch.budget = budget;
        try {
            begin.execute();
            var values = new SqliteValues();
            for (int index = 0; index < loaders.size(); index++) {
                load(loaders.get(index), rows.get(index), values, budget);
            }
            for (int index = 0; index < parameters.size(); index++) {
                values.bindParameter(query, index + 1, parameters.get(index));
            }
            Table result;
            try (ResultSet found = query.executeQuery()) {
                result = reader.read(found, values, budget);
            }
            watch.budget = Budget.UNLIMITED;
            rollback.execute();
            return result;
        } catch (SQLException failure) {
            if (watch.stop != null) {
                throw watch.stop;
            }
            throw failure;
        }
    }

    @Override
    public void close() {
        Databases.close(connection);
    }

    private PreparedStatement insert(String table, List<Column> columns, int rows) throws SQLException {
        String name = SqliteDialect.INSTANCE.identifier(table);
        String row =
                columns.isEmpty() ? "(NULL)" : "(" + String.join(",", Collections.nCopies(columns.size(), "?")) + ")";
        // A table whose columns were guessed is empty, and gets no rows.
        boolean guessed =
                layout.tables().stream().anyMatch(shape -> shape.name().equals(table) && shape.shapeless());
        return connection.prepareStatement(
                guessed
                        ? "SELECT 1"
                        : "INSERT INTO " + name + " VALUES " + String.join(",", Collections.nCopies(rows, row)));
    }

    private static void load(Loader loader, ArrayNode rows, SqliteValues values, Budget budget) throws SQLException {
        int row = 0;
        while (row < rows.size()) {
            boolean several = rows.size() - row >= ROWS_PER_INSERT;
            PreparedStatement insert = several ? loader.several() : loader.one();
            int parameter = 1;
            for (int end = row + (several ? ROWS_PER_INSERT : 1); row < end; row++) {
                for (Column column : loader.columns()) {
                    values.bindCell(
                            insert, parameter++, Table.cell(rows.get(row), column.name()), column, loader.table());
                }
            }
            insert.execute();
            if (several) {
                budget.checkpoint();
            }
        }
    }
}
