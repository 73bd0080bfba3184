package io.qdag.duckdb.database;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Admits a single SELECT that calls nothing with an effect. DuckDB's own parser is asked, since any other could be made
 * to see a comment or a string where DuckDB sees a second statement.
 */
final class QueryGuard {
    private static final String SUMMARY = """
            SELECT tree ->> 'error_type', tree ->> 'error_message',  json_array_length(tree, 'statements'),
                array_to_string(list_distinct(regexp_extract_all(tree, '"function_name":"([^"]*)"', 1)), ' ')
            FROM (SELECT json_serialize_sql(?::VARCHAR, skip_default := true, skip_empty := true) AS tree)""";

    /**
     * Functions that change or show the engine's state, or run SQL given as text. Settings already stop file access.
     */
    private static final Pattern FORBIDDEN = Pattern.compile(
            "(enable|disable|truncate|create|destroy|register|deregister|duckdb|pragma|arrow)_\\w+|(force_)?checkpoint"
                    + "|query(_table)?|json_execute_serialized_sql|json_serialize_plan|current_setting|which_secret"
                    + "|write_log|sleep_ms|seq_scan|qdag_rows",
            Pattern.CASE_INSENSITIVE);

    private QueryGuard() {}

    static void check(Connection connection, String sql, String owner) throws SQLException {
        if (sql.indexOf('\0') >= 0) {
            throw refusal(owner, "The SQL holds a NUL character.");
        }
        try (PreparedStatement parse = connection.prepareStatement(SUMMARY)) {
            parse.setString(1, sql);
            try (ResultSet summary = parse.executeQuery()) {
                summary.next();
                String error = summary.getString(1);
                if ("parser".equals(error)) {
                    throw new SQLException("Parser Error: " + summary.getString(2));
                }
                if (error != null || summary.getInt(3) != 1) {
                    throw refusal(owner, "This is not one SELECT.");
                }
                for (String function :
                        Objects.requireNonNullElse(summary.getString(4), "").split(" ", -1)) {
                    if (FORBIDDEN.matcher(function).matches()) {
                        throw refusal(owner, "The function " + function + " is not available.");
                    }
                }
            }
        }
    }

    private static QdagException refusal(String owner, String reason) {
        return new QdagException(ErrorCode.SOURCE_FAILED, owner + " runs only single queries that read its tables.")
                .withDetail(reason);
    }
}
