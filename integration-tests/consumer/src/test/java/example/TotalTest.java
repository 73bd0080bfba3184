package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.qdag.core.Engine;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TotalTest {
    @Test
    void aGraphOnTheClassPathRunsOnAnExtensionThatIsOnlyADependency() {
        try (var engine = Engine.builder()
                .graphsFromClasspath("graphs")
                .config(Path.of("qdag.yaml"))
                .build()) {
            assertEquals(
                    12,
                    engine.run("Total", Map.of("country", "NO"))
                            .at("/data/0/total")
                            .intValue());
        }
    }
}
