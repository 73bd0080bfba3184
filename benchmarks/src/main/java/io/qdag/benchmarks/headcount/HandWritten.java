package io.qdag.benchmarks.headcount;

import io.qdag.api.value.Json;
import io.qdag.benchmarks.headcount.Headcount.Country;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedDeque;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The peer: the methodology in plain Java, with the graph's SQL and its result. It pools SQLite connections, prepares
 * each statement once, and empties its tables by rolling back. It has no metrics, deadline or memory limit.
 */
public final class HandWritten {
    private static final JsonNode COLUMNS = Json.parse("""
            [{"name": "countryCode", "type": "string"}, {"name": "growth", "type": "number"}]""");

    private final Deque<Database> idle = new ConcurrentLinkedDeque<>();
    private final Members members;

    interface Members {
        List<Country> query(String sql) throws IOException, InterruptedException;
    }

    HandWritten(Members members) {
        this.members = members;
    }

    public static HandWritten on(URI broker) {
        return new HandWritten(new HandWrittenClient(broker));
    }

    public JsonNode growth(String continentCode) throws IOException, InterruptedException, SQLException {
        String continent = quoted(continentCode);
        List<Country> current =
                members.query("SELECT countryCode, count(*) AS headcount FROM currentMembers WHERE continentCode = "
                        + continent + " GROUP BY countryCode ORDER BY count(*) DESC, countryCode LIMIT 3");
        var codes = new StringJoiner(", ");
        current.forEach(country -> codes.add(quoted(country.code())));
        List<Country> previous = current.isEmpty()
                ? List.of()
                : members.query("SELECT countryCode, count(*) AS headcount FROM previousMembers WHERE continentCode = "
                        + continent + " AND countryCode IN (" + codes + ") GROUP BY countryCode");

        Database pooled = idle.pollFirst();
        Database database = pooled != null ? pooled : new Database();
        JsonNode growth = database.growth(current, previous);
        idle.addFirst(database);
        return growth;
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private static final class Database {
        private final PreparedStatement begin;
        private final PreparedStatement rollback;
        private final PreparedStatement insertCurrent;
        private final PreparedStatement insertPrevious;
        private final PreparedStatement join;

        Database() throws SQLException {
            var settings = new Properties();
            // Otherwise the driver runs a query of its own after each INSERT.
            settings.setProperty("jdbc.get_generated_keys", "false");
            Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:", settings);
            try (Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE currentHeadcount (countryCode TEXT, headcount INTEGER)");
                statement.execute("CREATE TABLE previousHeadcount (countryCode TEXT, headcount INTEGER)");
            }
            connection.setAutoCommit(false);
            // Connection.rollback would compile these two each time.
            begin = connection.prepareStatement("BEGIN");
            rollback = connection.prepareStatement("ROLLBACK");
            insertCurrent = connection.prepareStatement("INSERT INTO currentHeadcount VALUES (?, ?)");
            insertPrevious = connection.prepareStatement("INSERT INTO previousHeadcount VALUES (?, ?)");
            join = connection.prepareStatement("""
                    SELECT today.countryCode,
                      1.0 * (today.headcount - earlier.headcount) / earlier.headcount AS growth
                    FROM currentHeadcount today
                    LEFT JOIN previousHeadcount earlier USING (countryCode)
                    ORDER BY growth DESC, today.countryCode""");
        }

        JsonNode growth(List<Country> current, List<Country> previous) throws SQLException {
            ObjectNode table = Json.object().set("columns", COLUMNS);
            ArrayNode rows = table.putArray("data");
            insert(insertCurrent, current);
            insert(insertPrevious, previous);
            try (ResultSet result = join.executeQuery()) {
                while (result.next()) {
                    rows.addObject().put("countryCode", result.getString(1)).put("growth", (Double)
                            result.getObject(2));
                }
            }
            rollback.executeUpdate();
            begin.executeUpdate();
            return table;
        }

        private static void insert(PreparedStatement insert, List<Country> countries) throws SQLException {
            for (Country country : countries) {
                insert.setString(1, country.code());
                insert.setLong(2, country.headcount());
                insert.executeUpdate();
            }
        }
    }
}
