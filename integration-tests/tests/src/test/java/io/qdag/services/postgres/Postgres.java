package io.qdag.services.postgres;

import io.qdag.services.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;

/** One PostgreSQL server for all tests, each of which takes a database of its own. */
public final class Postgres {
    private static final int PORT = 5432;
    private static final Path LAUNCHER =
            Path.of("../../scripts/postgres").toAbsolutePath().normalize();

    private static Path data;
    private static ServerProcess server;
    private static int starts;
    private static int databases;

    private Postgres() {}

    /** The JDBC address, user included, of a new and empty database. */
    public static synchronized String newDatabase() throws Exception {
        if (server == null) {
            // Not under target/, which the user that the server runs as may be unable to reach.
            data = Files.createTempDirectory("qdag-postgres");
            Runtime.getRuntime().addShutdownHook(new Thread(Postgres::deleteData));
            start();
        }
        String name = "test" + ++databases;
        try (Connection connection = DriverManager.getConnection(address("postgres"));
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
        }
        return address(name);
    }

    /** Stops the server without a checkpoint, as a crash would, and starts it again. */
    public static synchronized void crashAndRestart() throws Exception {
        server.stop("QUIT");
        start();
    }

    public static void await(String what, Callable<Boolean> holds) throws Exception {
        server.await(what, holds);
    }

    private static void start() throws Exception {
        server = new ServerProcess(
                "postgres-" + ++starts, _ -> List.of(LAUNCHER.toString(), data.toString(), String.valueOf(PORT)));
        server.await("PostgreSQL to take connections", () -> {
            try (Connection _ = DriverManager.getConnection(address("postgres"))) {
                return true;
            } catch (SQLException _) {
                return false;
            }
        });
    }

    private static String address(String database) {
        return "jdbc:postgresql://127.0.0.1:" + PORT + "/" + database + "?user=qdag";
    }

    private static void deleteData() {
        try {
            server.stop("QUIT");
            new ProcessBuilder("rm", "-rf", data.toString()).start().waitFor();
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException("Could not delete " + data, failure);
        }
    }
}
