package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.value.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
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

    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    JsonNode json() {
        assertThat(status).as(err).isZero();
        return Json.parse(out);
    }
}
