package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class EstimateCommandTest {
    private static final Path EXAMPLES = Path.of("../examples");

    @Test
    void anObjectiveDecidesTheExitStatus() {
        Function<String, Qdag> estimate = objective -> Qdag.in(
                EXAMPLES,
                "estimate",
                "HeadcountGrowth",
                "--latency",
                "members=10ms",
                "--format",
                "json",
                "--slo",
                objective);
        assertThat(estimate.apply("p99=20ms").json().get("p99Ms").asDouble()).isEqualTo(20);
        assertThat(estimate.apply("p99=19ms").status()).isEqualTo(1);
        assertThat(estimate.apply("p99=19").status()).isEqualTo(2);
    }

    @Test
    void withNoLatencyKnownOnlyQueriesAreGiven() {
        assertThat(Qdag.in(EXAMPLES, "estimate", "HeadcountGrowth").out())
                .contains("no node's latency is known", "currentMembers")
                .doesNotContain("0 ms");
    }

    @Test
    void aFanOutThatTheEngineWouldRefuseHasNoEstimate() {
        assertThat(Qdag.in(EXAMPLES, "estimate", "CompareStates", "--width", "perState=1001")
                        .err())
                .contains("limits.fanOut is 1000");
    }

    @Test
    void tracesOfRunsAreEnoughForAnEstimate(@TempDir Path folder) {
        Qdag.in(
                        EXAMPLES,
                        "run",
                        "HeadcountGrowth",
                        "--set",
                        "continentCode=eu",
                        "--trace-file",
                        folder.resolve("1.json").toString())
                .json();
        JsonNode estimate = Qdag.in(
                        EXAMPLES, "estimate", "HeadcountGrowth", "--trace", folder.toString(), "--format", "json")
                .json();
        assertThat(estimate.get("p50Ms").asDouble()).isPositive();
        assertThat(estimate.get("gaps").findValuesAsString("code")).containsExactly("FEW_SAMPLES", "FEW_SAMPLES");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --profile |               | There is no such file
            --profile | {"qdagProfile | is not JSON at line 1
            --profile | {"nodes": []} | is not a profile
            --trace   | {}            | is not a trace
            --trace   | {"nodes": [1]} | must be text
            """)
    void aFileThatCannotBeUsedIsNamed(String option, @Nullable String text, String message, @TempDir Path folder)
            throws IOException {
        Path file = folder.resolve("data.json");
        if (text != null) {
            Qdag.write(file, text);
        }
        Qdag done = Qdag.in(EXAMPLES, "estimate", "HeadcountGrowth", option, file.toString());
        assertThat(done.status()).isEqualTo(2);
        assertThat(done.err()).contains("data.json", message);
    }
}
