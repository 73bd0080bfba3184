package io.qdag.services;

import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;

/** A real server, in a process that ends with the tests. */
public final class ServerProcess {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Path folder;
    private final Process process;

    /** Starts the command that is made for a new, empty folder. */
    public ServerProcess(String name, Function<Path, List<String>> command) throws IOException {
        requireIsolation();
        folder = emptied(Path.of("target", "servers", name).toAbsolutePath());
        process = new ProcessBuilder(command.apply(folder))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    public Path folder() {
        return folder;
    }

    /** Sends a signal, such as {@code KILL}, and waits for the server to end. */
    public void stop(String signal) throws IOException, InterruptedException {
        new ProcessBuilder("bash", "-c", "kill -" + signal + " " + process.pid())
                .start()
                .waitFor();
        process.waitFor();
    }

    /** Asks until something holds, for as long as the server lives. */
    public void await(String what, Callable<Boolean> holds) throws Exception {
        long began = System.nanoTime();
        while (!holds.call()) {
            if (process.waitFor(PAUSE) || System.nanoTime() - began > PATIENCE.toNanos()) {
                throw new IllegalStateException("Waited in vain for " + what + ". See " + folder.resolve("log"));
            }
        }
    }

    private static void requireIsolation() throws IOException {
        for (NetworkInterface network : NetworkInterface.networkInterfaces().toList()) {
            if (network.isUp() && !network.isLoopback()) {
                throw new IllegalStateException("Servers start only where there is nothing but loopback, and "
                        + network.getName() + " is up. Run the tests with mvn verify -Pservices.");
            }
        }
    }

    private static Path emptied(Path folder) throws IOException {
        try (Stream<Path> contents = Files.walk(Files.createDirectories(folder))) {
            for (Path path : contents.toList().reversed()) {
                Files.delete(path);
            }
        }
        return Files.createDirectories(folder);
    }
}
