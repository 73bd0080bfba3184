package io.qdag.duckdb.node;

import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlOutline.Range;
import io.qdag.api.value.Budget;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives empty inputs the columns that a query names, and columns of nulls the types that it needs. DuckDB is asked what
 * is wrong, and a change is kept if it gets the query past that. What no change mends is left for the query to report.
 */
final class MissingColumns {
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");
    private static final Pattern ABOUT_A_COLUMN = Pattern.compile("(?i)column|referenced table");
    private static final List<String> TYPES = List.of("TIMESTAMP", "VARCHAR", "DOUBLE", "JSON");

    private final Connection connection;
    private final String sql;
    private final List<InputTable> tables;
    private final List<InputTable> shapeless;
    private final Budget budget;

    MissingColumns(Connection connection, String sql, List<InputTable> tables, Budget budget) {
        this.connection = connection;
        this.sql = sql;
        this.tables = tables;
        this.shapeless = tables.stream().filter(InputTable::isShapeless).toList();
        this.budget = budget;
    }

    void supply() throws SQLException {
        if (shapeless.isEmpty()
                && tables.stream().noneMatch(table -> table.columns().containsValue(Encoding.UNTYPED))) {
            return;
        }
        for (InputTable table : shapeless) {
            Map<String, String> columns = table.columns();
            aggregatedOver(table).forEach(name -> add(columns, name));
            table.define(columns);
        }
        var seen = new HashSet<String>();
        for (String error = error(); error != null && seen.add(error) && mend(error); error = error()) {
            budget.checkpoint();
        }
    }

    private boolean mend(String error) throws SQLException {
        String headline = error.lines().findFirst().orElse("");
        List<String> names =
                QUOTED.matcher(headline).results().map(name -> name.group(1)).toList();
        if (headline.contains("same number of result columns")) {
            for (InputTable model : tables) {
                if (!model.isShapeless()
                        && tryOnAll(error, columns -> {
                            columns.clear();
                            model.columns().keySet().forEach(name -> add(columns, name));
                        })) {
                    return true;
                }
            }
            return false;
        }
        if (headline.contains("\"NULL\"")) {
            return tryTypes(error);
        }
        if (names.isEmpty() || !ABOUT_A_COLUMN.matcher(headline).find()) {
            return false;
        }
        if (headline.contains("Ambiguous")) {
            return tryOnEach(error, columns -> columns.keySet().removeIf(names.getFirst()::equalsIgnoreCase));
        }
        // The message gives an alias, not the table, so each is tried; a USING may need the column in all.
        Consumer<Map<String, String>> addition = columns -> add(columns, names.getLast());
        return tryOnEach(error, addition) || tryOnAll(error, addition);
    }

    private boolean tryTypes(String error) throws SQLException {
        for (InputTable table : tables) {
            for (Map.Entry<String, String> column : table.columns().entrySet()) {
                for (String type : column.getValue().equals(Encoding.UNTYPED) ? TYPES : List.<String>of()) {
                    Map<String, String> before = table.columns();
                    Map<String, String> after = table.columns();
                    after.put(column.getKey(), "NULL::" + type);
                    table.define(after);
                    String next = error();
                    // A complaint that names the type was caused by it.
                    if (next == null
                            || (!next.equals(error)
                                    && !next.lines().findFirst().orElse("").contains(type))) {
                        return true;
                    }
                    table.define(before);
                }
            }
        }
        return false;
    }

    private boolean tryOnEach(String error, Consumer<Map<String, String>> change) throws SQLException {
        for (InputTable table : shapeless) {
            if (tryOn(List.of(table), error, change)) {
                return true;
            }
        }
        return false;
    }

    private boolean tryOnAll(String error, Consumer<Map<String, String>> change) throws SQLException {
        return tryOn(shapeless, error, change);
    }

    private boolean tryOn(List<InputTable> changed, String error, Consumer<Map<String, String>> change)
            throws SQLException {
        List<Map<String, String>> before =
                changed.stream().map(InputTable::columns).toList();
        for (InputTable table : changed) {
            Map<String, String> columns = table.columns();
            change.accept(columns);
            table.define(columns);
        }
        if (!error.equals(error())) {
            return true;
        }
        for (int index = 0; index < changed.size(); index++) {
            changed.get(index).define(before.get(index));
        }
        return false;
    }

    private static void add(Map<String, String> columns, String name) {
        if (columns.keySet().stream().noneMatch(name::equalsIgnoreCase)) {
            columns.put(name, Encoding.UNTYPED);
        }
    }

    /**
     * The bare names inside the calls of each {@code (SELECT ... FROM table ...)}. If the table lacked one, DuckDB
     * would not complain but look for it outside, and a {@code sum} would then collapse the outer query.
     */
    private List<String> aggregatedOver(InputTable table) {
        var outline = new SqlOutline(sql);
        var names = new ArrayList<String>();
        for (int at = 0; at < outline.all().size(); at++) {
            if (outline.is(at, "(", "SELECT")) {
                Range query = outline.inside(at);
                if (outline.clause(query, "FROM")
                        .filter(from -> from.size() > 0
                                && outline.token(from.from()).name().equalsIgnoreCase(table.name()))
                        .isPresent()) {
                    outline.clause(query, "SELECT").ifPresent(list -> addArguments(outline, list, names));
                }
            }
        }
        return names;
    }

    private static void addArguments(SqlOutline outline, Range list, List<String> names) {
        int endOfCall = 0;
        for (int at = list.from(); at < list.to(); at++) {
            if (outline.isCall(at)) {
                endOfCall = Math.max(endOfCall, outline.afterCall(at));
            } else if (at < endOfCall
                    && outline.token(at).isName()
                    && !outline.is(at - 1, ".")
                    && !outline.is(at + 1, ".")) {
                names.add(outline.token(at).name());
            }
        }
    }

    /** What keeps the query from being planned, and where, without the suggestions that any new column changes. */
    private @Nullable String error() {
        try (PreparedStatement _ = connection.prepareStatement(sql)) {
            return null;
        } catch (SQLException failure) {
            String message = String.valueOf(failure.getMessage());
            int place = message.indexOf("\nLINE ");
            return message.lines().findFirst().orElse("") + (place < 0 ? "" : message.substring(place));
        }
    }
}
