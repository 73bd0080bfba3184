package io.qdag.duckdb;

import static io.qdag.duckdb.Queries.cells;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qdag.core.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The example project, and the examples of the manual's page on sources. */
class ExamplesTest {
    private static final Path ROOT = Path.of("../..");

    @AutoClose
    private static final Engine EXAMPLES =
            Engine.builder().project(ROOT.resolve("examples")).build();

    @Test
    void headcountGrowth() {
        assertThat(cells(EXAMPLES.run("HeadcountGrowth", Map.of("continentCode", "eu"))))
                .matches("\\['fr',1(.0)?] \\['de',0.5] \\['es',-0.1]");
        assertThat(cells(EXAMPLES.run("HeadcountGrowth", Map.of("continentCode", "as"))))
                .isEqualTo("['in',0.75] ['jp',0.05] ['sg',null]");
    }

    @Test
    void airportDelays() {
        JsonNode table = EXAMPLES.run("AirportDelays", Map.of("state", "TX"));

        assertThat(table.path("data").findValuesAsString("airport"))
                .containsSubsequence("DFW", "IAH", "HOU")
                .hasSize(9);
        assertThat(cells(table)).contains("['DFW','Dallas-Fort Worth','2001-03',400,25.5,10.6,-2.3]");
        assertThatThrownBy(() -> EXAMPLES.run("AirportDelays", Map.of("state", "ZZ")))
                .hasMessageContaining("No airport");
    }

    @Test
    void compareStatesAndFlightBreakdown() {
        assertThat(EXAMPLES.run("CompareStates", Map.of()).path("data").findValuesAsString("airport"))
                .containsExactly("LAX", "LGA", "DFW", "ORD");
        assertThat(cells(EXAMPLES.run("FlightBreakdown", Map.of("start", 1, "count", 2))))
                .isEqualTo("['ORD',1095,259] ['ATL',846,365]");
    }

    @Test
    void theManualsConfigurationAndGraphLoadAndRun(@TempDir Path folder) throws IOException {
        List<String> blocks = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(ROOT.resolve("docs/sources.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        Files.writeString(folder.resolve("qdag.yaml"), blocks.getFirst());
        Path data = Files.createDirectory(folder.resolve("data"));
        Files.copy(ROOT.resolve("examples/data/flights.csv"), data.resolve("flights.csv"));
        Files.writeString(data.resolve("sales.csv"), "shop;amount\n12;1.234\n");

        try (Engine engine = Engine.builder()
                .project(folder)
                .environment(Map.of("PINOT_AUTH", "Basic x"))
                .graph(blocks.getLast())
                .build()) {
            assertThat(blocks).hasSize(2);
            assertThat(cells(engine.run("Departures", Map.of("count", 1)))).isEqualTo("['DFW',1103]");
        }
    }
}
