package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.value.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One command line, run in this process, and what it printed. */
record Qdag(int status, String out, String err) {
    static Qdag run(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = QdagCommand.execute(new PrintWriter(out), new PrintWriter(err), arguments);
        assertThat(err.toString()).as("a stack trace is not a message").doesNotContain("\tat ");
        return new Qdag(status, out.toString(), err.toString());
    }

    static Qdag in(Path project, String... arguments) {
        return run(Stream.concat(Stream.of(arguments), Stream.of("--dir", project.toString()))
                .toArray(String[]::new));
    }

    /** Runs a command in a JVM of its own, for what belongs to a whole process. */
    static Qdag forked(List<String> javaOptions, Path project, String... arguments)
            throws IOException, InterruptedException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(javaOptions);
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), QdagCommand.class.getName()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--dir", project.toString()));
        Path err = project.resolve("err.log");
        Process process =
                new ProcessBuilder(command).redirectError(err.toFile()).start();
        String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Qdag(process.waitFor(), out, Files.readString(err));
    }

    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    JsonNode json() {
        assertThat(status).as(err).isZero();
        return Json.parse(out);
    }
}
