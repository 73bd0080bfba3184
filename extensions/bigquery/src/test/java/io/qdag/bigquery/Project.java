package io.qdag.bigquery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.qdag.api.error.QdagException;
import io.qdag.core.Engine;
import io.qdag.core.EngineBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A project whose source {@code warehouse} is the loopback server, and whose graph G is one BIGQUERY node. */
abstract class Project {
    static final String QUERY = "sql: SELECT n FROM t";
    static final String QUICK = "location: europe-west3, maxPollInterval: 1ms";
    static final String THREE_ROWS = "[{\"n\":1},{\"n\":2},{\"n\":3}]";

    @TempDir
    Path folder;

    LoopbackBigQuery server;

    @BeforeEach
    void startServer() throws IOException {
        server = new LoopbackBigQuery();
    }

    @AfterEach
    void stopServer() {
        server.close();
    }

    EngineBuilder engine(String source, String node) throws IOException {
        return Engine.builder()
                .config(Files.writeString(folder.resolve("qdag.yaml"), """
                        sources:
                          warehouse: {type: bigquery, project: acme, url: '%s', %s}
                        caches: [{name: hour, ttl: 1h}]
                        limits: {rows: 5}
                        """.formatted(server.url(), source)))
                .graph("name: G\ntarget: q\nnodes:\n  q:\n    type: BIGQUERY\n    source: warehouse\n"
                        + node.indent(4));
    }

    JsonNode run(String source, String node, Object input) throws IOException {
        try (Engine engine = engine(source, node).build()) {
            return engine.run("G", input);
        }
    }

    JsonNode rows(String node) throws IOException {
        return run(QUICK, node, Map.of()).get("data");
    }

    QdagException failure(String node) {
        QdagException failure = catchThrowableOfType(QdagException.class, () -> rows(node));
        assertThat(failure).as("the run's failure").isNotNull();
        return failure;
    }
}
