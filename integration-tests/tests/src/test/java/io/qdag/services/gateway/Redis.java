package io.qdag.services.gateway;

import io.qdag.services.ServerProcess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Debian's redis-server, with a password and no files. */
final class Redis {
    static final String PASSWORD = "p@ss:word";
    static final String ADDRESS = "redis://:p%40ss%3Aword@127.0.0.1:6379/2";

    private final ServerProcess process;

    Redis() throws Exception {
        process = new ServerProcess(
                "redis", _ -> List.of("redis-server", "--bind", "127.0.0.1", "--save", "", "--requirepass", PASSWORD));
        process.await("Redis", () -> ask("ping").equals("PONG"));
    }

    String ask(String... command) throws IOException {
        var builder = new ProcessBuilder(Stream.concat(Stream.of("redis-cli", "-n", "2"), Stream.of(command))
                        .toList())
                .redirectErrorStream(true);
        builder.environment().put("REDISCLI_AUTH", PASSWORD);
        return new String(builder.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    }

    void await(String what, Callable<Boolean> holds) throws Exception {
        process.await(what, holds);
    }

    void kill() throws IOException, InterruptedException {
        process.stop("KILL");
    }
}
