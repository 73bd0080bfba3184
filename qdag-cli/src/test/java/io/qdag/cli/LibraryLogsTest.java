package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryLogsTest {
    @TempDir
    Path project;

    /** PostgreSQL's driver warns of a url that it cannot read, and quotes it. */
    @Test
    void aDriversWarningIsNotPrintedEvenWhenTheLogIsOnAsInAGateway() throws Exception {
        Qdag.write(
                project.resolve("qdag.yaml"),
                "sources: {db: {type: jdbc, url: 'jdbc:postgresql://127.0.0.1:1?password=hunter2'}}");
        Qdag.write(
                project.resolve("graphs/g.yaml"),
                "{name: G, target: out, nodes: {out: {type: SQL, source: db, sql: SELECT 1}}}");

        Qdag run = Qdag.forked(List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"), project, "run", "G");

        assertThat(run.err()).contains("No JDBC driver accepts its url").doesNotContain("hunter2", "WARN");
    }
}
