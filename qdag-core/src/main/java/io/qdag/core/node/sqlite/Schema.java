package io.qdag.core.node.sqlite;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.error.Suggestions;
import io.qdag.api.value.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Creates a workspace's tables, and finds out which columns the shapeless ones need by asking SQLite. */
final class Schema {
    /** SQLite has no table without a column. This one is dropped from results. */
    static final String FILLER_COLUMN = "qdag_no_columns";

    private static final Pattern MISSING_COLUMN =
            Pattern.compile("no such column: (?:[^.]+\\.)?(.+)|cannot join using column (.+) - column not present.*");
    private static final Pattern AMBIGUOUS_COLUMN = Pattern.compile("ambiguous column name: (.+)");

    private final Connection connection;
    private final SqliteText query;
    private final List<TableShape> tables;
    private final Map<String, Set<String>> guessed = new LinkedHashMap<>();

    Schema(Connection connection, SqliteText query, List<TableShape> tables) {
        this.connection = connection;
        this.query = query;
        this.tables = tables;
    }

    /** The columns of a table that are loaded. */
    List<Column> loaded(TableShape table) {
        return table.columns().stream()
                .filter(column ->
                        query.mayRead(column.name()) || table.primaryKey().contains(column.name()))
                .toList();
    }

    /** Creates the tables and prepares the query over them. */
    PreparedStatement prepare() throws SQLException {
        for (TableShape table : tables) {
            if (table.shapeless()) {
                var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
                names.addAll(query.namesAggregatedOver(table.name()));
                guess(table.name(), names);
            } else {
                create(
                        table.name(),
                        loaded(table).stream().map(SqliteValues::definition).toList(),
                        primaryKey(table));
            }
        }
        var settled = new HashSet<String>();
        for (String error = error(); error != null && settled.add(error) && mend(error); error = error()) {
            // Each turn gives a shapeless table one more column that the query names.
        }
        return connection.prepareStatement(query.sql());
    }

    private static List<String> primaryKey(TableShape table) {
        List<String> names = table.columns().stream().map(Column::name).toList();
        for (String column : table.primaryKey()) {
            if (!names.contains(column)) {
                throw new QdagException(
                                ErrorCode.INVALID_VALUE,
                                "'" + table.name() + "' has no column '" + column + "' for its primary key.")
                        .withHint(Suggestions.hint(column, names));
            }
        }
        return table.primaryKey();
    }

    private boolean mend(String error) throws SQLException {
        Matcher missing = MISSING_COLUMN.matcher(error);
        Matcher ambiguous = AMBIGUOUS_COLUMN.matcher(error);
        if (missing.matches()) {
            String column = Objects.requireNonNullElse(missing.group(1), missing.group(2));
            // The message gives an alias, not the table, so each is tried; a USING may need the column in all.
            return tryOn(guessed.keySet(), true, error, names -> names.add(column))
                    || tryOn(guessed.keySet(), false, error, names -> names.add(column));
        }
        if (ambiguous.matches()) {
            return tryOn(guessed.keySet(), true, error, names -> names.remove(ambiguous.group(1)));
        }
        if (error.contains("same number of result columns")) {
            List<String> model = tables.stream()
                    .filter(table -> !table.shapeless())
                    .limit(1)
                    .flatMap(table -> loaded(table).stream())
                    .map(Column::name)
                    .toList();
            return tryOn(guessed.keySet(), false, error, names -> {
                names.clear();
                names.addAll(model);
            });
        }
        return false;
    }

    /** Changes the guessed columns of one table after another until the error is another one. */
    private boolean tryOn(Set<String> shapeless, boolean undoEach, String error, Consumer<Set<String>> change)
            throws SQLException {
        for (String table : List.copyOf(shapeless)) {
            Set<String> before = Objects.requireNonNull(guessed.get(table));
            var after = new LinkedHashSet<>(before);
            change.accept(after);
            guess(table, after);
            if (!error.equals(error())) {
                return true;
            }
            if (undoEach) {
                guess(table, before);
            }
        }
        return false;
    }

    private void guess(String table, Set<String> columns) throws SQLException {
        guessed.put(table, columns);
        execute("DROP TABLE IF EXISTS " + SqliteDialect.INSTANCE.identifier(table));
        create(table, columns.stream().map(SqliteDialect.INSTANCE::identifier).toList(), List.of());
    }

    private void create(String table, List<String> definitions, List<String> primaryKey) throws SQLException {
        // UNIQUE, since SQLite would make up values for the nulls of an integer PRIMARY KEY.
        String unique = primaryKey.isEmpty()
                ? ""
                : primaryKey.stream()
                        .map(SqliteDialect.INSTANCE::identifier)
                        .collect(Collectors.joining(", ", ", UNIQUE (", ")"));
        execute("CREATE TABLE " + SqliteDialect.INSTANCE.identifier(table) + " ("
                + (definitions.isEmpty() ? FILLER_COLUMN : String.join(", ", definitions)) + unique + ")");
    }

    private void execute(String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.execute();
        }
    }

    private @Nullable String error() {
        return guessed.isEmpty()
                ? null
                : Databases.preparationError(connection, query.sql()).orElse(null);
    }
}
