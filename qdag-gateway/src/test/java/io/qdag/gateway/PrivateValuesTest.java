package io.qdag.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A graph calls another for each of 43 people, and publishes only their noisy count. */
class PrivateValuesTest {
    private static final String SETTINGS = Served.KEYS + "privacy: {secret: " + "s".repeat(32) + "}";
    private static final String COUNT = """
            name: SalesCount
            target: count
            nodes:
              each: {type: CALL, graph: Person, forEach: '[range(43)]', input: {id: $item}, concurrency: 1}
              count:
                type: PRIVATE
                from: each
                unit: id
                aggregates: {people: {count: id}}
                bounds: {maxGroups: 1, maxValue: 1}
                epsilon: 0.1
                release: '1'
            """;
    private static final String FAILS_ON_THE_LAST = "{type: JQ, jq: 'if .id == 42 then error(\"No 42.\") end'";

    @TempDir
    Path folder;

    @Test
    void aRunsStateDoesNotListThePeople() throws IOException {
        try (var served = new Served(folder, SETTINGS, COUNT, Served.jq("Person", "."))) {
            String location =
                    served.post("a-key", "/v1/graphs/SalesCount/runs", "").header("Location");

            JsonNode state = served.get("a-key", location + "?wait=15s").json();

            assertThat(state.get("status").asString()).isEqualTo("succeeded");
            assertThat(state.get("nodes")).isEmpty();
        }
    }

    @Test
    void aFailureDoesNotSayWhichPersonItMet() throws IOException {
        try (var served = new Served(folder, SETTINGS, COUNT, Served.graph("Person", FAILS_ON_THE_LAST + "}"))) {
            JsonNode problem = served.execute("a-key", "SalesCount", "").json();

            assertThat(problem.get("node").asString()).isEqualTo("each[*]/out");
            assertThat(problem.get("detail").asString()).doesNotContain("42");
        }
    }

    @Test
    void norDoesAFallback() throws IOException {
        String person = Served.graph("Person", FAILS_ON_THE_LAST + ", onError: spare}") + "  spare: {type: JQ, jq: .}";
        try (var served = new Served(folder, SETTINGS, COUNT, person)) {
            Served.Answer answer = served.post("a-key", "/v1/graphs/SalesCount/execute?envelope=true", "");

            assertThat(answer.header("QDAG-Degraded")).isEqualTo("each[*]/out");
            assertThat(answer.json().get("degraded").toString()).doesNotContain("42");
        }
    }

    @Test
    void norDoesATimeout() throws IOException {
        try (var served = new Served(folder, SETTINGS, COUNT + "timeout: 50ms", Served.sql("Person", "SELECT held"))) {
            Served.Answer answer = served.execute("a-key", "SalesCount", "");

            assertThat(answer.problem()).isEqualTo("504 TIMEOUT");
            assertThat(answer.text()).contains("withheld").doesNotContain("each[0]");
        }
    }
}
