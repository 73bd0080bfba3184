package io.qdag.console;

import static io.qdag.console.Served.ADMIN;
import static io.qdag.console.Served.READER;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@SuppressWarnings("NullAway.Init")
class PagesAndPicturesTest {
    private static final Path WEB = Path.of("src/main/resources/io/qdag/console/web");
    private static final Pattern REFERENCE = Pattern.compile("(?:from |href=|src=)\"([^\"]+)\"");

    private static Served served;

    @BeforeAll
    static void serve(@TempDir Path folder) throws IOException {
        served = new Served(
                folder,
                "sources: {warehouse: {type: duckdb}}",
                """
                name: PublicReport
                nodes:
                  rows:
                    type: SQL
                    description: Leaves out our embargoed clients.
                    source: warehouse
                    sql: |
                      SELECT margin
                        FROM salaries

                  # About the next node.
                  inner: {type: CALL, graph: Confidential}
                  open: {type: CALL, graph: PublicPart}
                  all: {type: JQ, jq: "[$rows, $inner, $open]"}
                target: all
                """,
                "{name: Confidential, nodes: {one: {type: LITERAL, value: 1}}, target: one}",
                "{name: PublicPart, nodes: {one: {type: LITERAL, value: 1}}, target: one}");
    }

    @AfterAll
    static void stop() {
        served.close();
    }

    @Test
    void everyFileIsReachedFromThePageWithoutACredentialAndUnderThePolicy() throws Exception {
        var reached = new HashSet<>(Set.of("/"));
        var waiting = new ArrayDeque<>(reached);
        while (!waiting.isEmpty()) {
            String path = waiting.remove();
            HttpResponse<String> file = served.get(path, "");
            assertThat(file.statusCode()).as(path).isEqualTo(200);
            assertThat(file.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe", "http", "*");
            REFERENCE
                    .matcher(file.body())
                    .results()
                    .map(found -> URI.create(path).resolve(found.group(1)).toString())
                    .filter(reached::add)
                    .forEach(waiting::add);
        }
        try (Stream<Path> files = Files.walk(WEB)) {
            assertThat(reached)
                    .containsExactlyInAnyOrderElementsOf(files.filter(Files::isRegularFile)
                            .map(file -> "/console/"
                                    + WEB.relativize(file).toString().replace('\\', '/'))
                            .map(path -> path.equals("/console/index.html") ? "/" : path)
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/console/missing.js",
                "/console/core",
                "/console/%2e%2e/PageRoutes.class",
                "/console/..%2fPageRoutes.class"
            })
    void nothingElseOnTheClassPathIsServed(String path) throws Exception {
        assertThat(served.get(path, "").statusCode()).isIn(400, 404);
    }

    @Test
    void anAdminSeesEachNodeAsItWasWritten() throws Exception {
        JsonNode picture = served.json("/v1/graphs/PublicReport/picture", ADMIN);

        assertThat(node(picture, "rows").path("line").intValue()).isEqualTo(3);
        assertThat(node(picture, "rows").path("definition").stringValue()).isEqualTo("""
                type: SQL
                description: Leaves out our embargoed clients.
                source: warehouse
                sql: |
                  SELECT margin
                    FROM salaries""");
        assertThat(node(picture, "inner").path("definition").stringValue())
                .isEqualTo("{type: CALL, graph: Confidential}");
        assertThat(node(picture, "inner").path("callee").stringValue()).isEqualTo("Confidential");
    }

    @Test
    void anyoneElseSeesOnlyTheShapeAndTheCalleesTheyMayRun() throws Exception {
        JsonNode picture = served.json("/v1/graphs/PublicReport/picture", READER);

        assertThat(picture.path("edges")).hasSize(3);
        assertThat(node(picture, "open").path("callee").stringValue()).isEqualTo("PublicPart");
        assertThat(picture.toString())
                .doesNotContain("SELECT", "salaries", "warehouse", "embargoed", "Confidential", "$rows");
        assertThat(served.get("/v1/graphs/Confidential/picture", READER).statusCode())
                .isEqualTo(404);
        assertThat(served.get("/v1/graphs/PublicReport/picture", "").statusCode())
                .isEqualTo(401);
    }

    private static JsonNode node(JsonNode picture, String name) {
        return picture.path("nodes")
                .valueStream()
                .filter(node -> node.path("name").stringValue().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
