package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.RunRequest;
import io.qdag.api.RunResult;
import io.qdag.core.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JavaPageTest {
    private final Path examples = Path.of("../examples");

    @Test
    void theExampleRuns() {
        try (var engine = Engine.builder().project(examples).build()) {
            JsonNode growth = engine.run("HeadcountGrowth", Map.of("continentCode", "eu"));

            RunRequest request = RunRequest.of("HeadcountGrowth")
                    .withInput(Map.of("continentCode", "eu"))
                    .withPrincipal(Map.of("id", "dashboard", "tenant", "acme"));
            CompletableFuture<RunResult> later = engine.submit(request);

            assertThat(growth.get("data")).hasSize(3);
            assertThat(later.join().value()).isEqualTo(growth);
        }
    }

    @Test
    void thePageShowsThatExample() throws IOException {
        String shown = Files.readString(Path.of("../docs/java.md")).split("```(java)?", -1)[1];
        assertThat(Files.readString(Path.of("src/test/java/io/qdag/cli/JavaPageTest.java")))
                .containsIgnoringWhitespaces(shown.substring(0, shown.lastIndexOf(';')));
    }
}
