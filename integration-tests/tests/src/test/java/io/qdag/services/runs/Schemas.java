package io.qdag.services.runs;

import io.qdag.services.postgres.Postgres;
import java.sql.Connection;
import java.sql.DriverManager;

/** Empty stores for many small tests. A database for each would be hundreds of files to copy and delete. */
final class Schemas {
    private static String database;
    private static int count;

    private Schemas() {}

    static synchronized String newSchema() throws Exception {
        if (database == null) {
            database = Postgres.newDatabase();
        }
        String name = "store" + ++count;
        try (Connection connection = DriverManager.getConnection(database)) {
            connection.createStatement().execute("CREATE SCHEMA " + name);
        }
        return database + "&currentSchema=" + name;
    }
}
