package io.qdag.services.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import org.junit.jupiter.api.Test;

class PostgresIT {
    @Test
    void whatWasCommittedSurvivesACrash() throws Exception {
        String database = Postgres.newDatabase();
        try (Connection connection = DriverManager.getConnection(database)) {
            connection.createStatement().execute("CREATE TABLE kept AS SELECT 7 AS n");
        }

        Postgres.crashAndRestart();

        try (Connection connection = DriverManager.getConnection(database)) {
            ResultSet rows = connection.createStatement().executeQuery("SELECT n FROM kept");
            assertThat(rows.next() ? rows.getInt(1) : 0).isEqualTo(7);
        }
    }
}
