package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import io.qdag.gateway.Gateway;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GatewayOptionsTest {
    private static Engine engine;
    private static Gateway gateway;
    private static String url;

    @TempDir
    Path project;

    @BeforeAll
    static void serve(@TempDir Path folder) throws IOException {
        Qdag.write(folder.resolve("t.csv"), "n\n7\n");
        Qdag.write(folder.resolve("qdag.yaml"), "sources: {db: {type: duckdb, tables: {t: t.csv}}}");
        engine = Engine.builder().project(folder).graph("""
                name: Echo
                input: {type: object, properties: {zip: {type: string}, top: {type: integer}}}
                nodes: {same: {type: JQ, jq: .}}
                target: same
                """).build();
        gateway = Gateway.serving(engine).port(0).start();
        url = gateway.url().toString();
    }

    @AfterAll
    static void stop() {
        gateway.close();
        engine.close();
    }

    @Test
    void aRemoteRunNeedsNoProjectAndIsTypedByTheGatewaysSchema() {
        Qdag run = Qdag.in(project, "run", "Echo", "--remote", url, "--set", "zip=10115", "--set", "top=3", "--trace");

        assertThat(run.json()).isEqualTo(Json.parse("{\"zip\": \"10115\", \"top\": 3}"));
        assertThat(run.err()).contains("same", "done");
    }

    @Test
    void aRemoteRefusalEndsAsALocalOneWould() {
        Qdag run = Qdag.in(project, "run", "Ecko", "--remote", url);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("UNKNOWN_GRAPH", "Echo");
        assertThat(Qdag.in(project, "run", "Echo", "--remote", url, "--node", "same")
                        .status())
                .isEqualTo(2);
    }

    @Test
    void aLocalGraphReachesTheGatewaysSource() throws IOException {
        Qdag.write(project.resolve("qdag.yaml"), "sources: {db: {type: duckdb}}");
        Qdag.write(
                project.resolve("graphs/draft.yaml"),
                "{name: Draft, target: q, nodes: {q: {type: SQL, source: db, sql: SELECT n FROM t}}}");

        assertThat(Qdag.in(project, "run", "Draft", "--via", url)
                        .json()
                        .at("/data/0/n")
                        .asInt())
                .isEqualTo(7);
    }
}
