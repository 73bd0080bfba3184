package io.qdag.cli;

import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Sends what gRPC and the JDBC drivers write to {@code java.util.logging} to the command's own log, and so keeps it off
 * standard error while that log is off.
 */
public final class LibraryLogs {
    /** Called by {@code java.util.logging}, in place of reading its default configuration. */
    public LibraryLogs() {
        SLF4JBridgeHandler.install();
    }

    /** Takes effect when a library first logs, so a command in which none does pays nothing. */
    static void redirect() {
        if (System.getProperty("java.util.logging.config.file") == null) {
            System.getProperties().putIfAbsent("java.util.logging.config.class", LibraryLogs.class.getName());
        }
    }
}
