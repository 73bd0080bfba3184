package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.core.Engine;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The example that calls a service, run as its README says, but on a free port. */
class EnrichExampleTest {
    private static final Path EXAMPLES = Path.of("../examples").toAbsolutePath().normalize();

    @Test
    void allRowsAreNamedByOneCallAndNoRowsByNone() throws IOException {
        Process service = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        EXAMPLES.resolve("enrich/AirportDirectory.java").toString(),
                        EXAMPLES.resolve("data/airports.csv").toString(),
                        "0")
                .redirectErrorStream(true)
                .start();
        try (BufferedReader log = service.inputReader()) {
            String greeting = log.readLine();
            assertThat(greeting).startsWith("Listening at ");
            try (Engine engine = Engine.builder()
                    .project(EXAMPLES.resolve("enrich"))
                    .environment(Map.of("DIRECTORY_URL", greeting.substring(greeting.indexOf("http"))))
                    .build()) {
                assertThat(engine.run("BusiestRoutes", Map.of("origin", "ZZZ")).get("data"))
                        .isEmpty();
                String rows = engine.run("BusiestRoutes", Map.of("origin", "SFO", "top", 3))
                        .get("data")
                        .valueStream()
                        .map(row -> row.valueStream().map(JsonNode::asString).collect(Collectors.joining(",")))
                        .collect(Collectors.joining("\n", "destination,name,city,flights\n", "\n```"));
                assertThat(Files.readString(EXAMPLES.resolve("README.md"))).contains(rows);
            }
            // Through its handle, which leaves the output open to be read to its end.
            service.toHandle().destroy();
            assertThat(log.lines()).containsExactly("GET /airports?iata=LAX&iata=SEA&iata=JFK");
        } finally {
            service.destroyForcibly();
        }
    }
}
