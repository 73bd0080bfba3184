package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    @TempDir
    Path project;

    @Test
    void warningsFailOnlyWhenStrict() throws IOException {
        Qdag.write(project.resolve("qdag.yaml"), "sources: {olap: {type: pinot, url: 'http://127.0.0.1:1'}}");
        Qdag.write(project.resolve("graphs/g.yaml"), """
                name: G
                nodes:
                  orphan: {type: LITERAL, value: 1}
                  out:
                    type: PINOT
                    d2: olap
                    sql: |
                      SELECT a FROM t
                      WHERE b = {{$QDAG_INPUT.b}} AND GROUP BY a
                target: out
                """);
        assertThat(Qdag.in(project, "check", "--format", "json")
                        .json()
                        .valueStream()
                        .map(finding -> finding.get("code").asString() + " " + finding.get("line")))
                .containsExactly("UNREACHABLE_NODE 3", "UNPARSED_SQL 9");
        Qdag strict = Qdag.in(project, "check", "--strict");
        assertThat(strict.status()).isEqualTo(2);
        assertThat(strict.out()).isEqualTo("1 graph checked: 0 errors, 2 warnings.\n");
    }

    @Test
    void errorsOfEveryFileAreReported() throws IOException {
        Qdag.write(project.resolve("graphs/a.yaml"), "name: [");
        Qdag.write(project.resolve("graphs/deep/b.yml"), "{name: B, target: x, nodes: {y: {type: LITERAL, value: 1}}}");
        Qdag done = Qdag.in(project, "check");
        assertThat(done.status()).isEqualTo(2);
        assertThat(done.err()).contains("a.yaml:1:", "b.yml:1:19");
    }

    @Test
    void theExamplesHaveNoWarnings() {
        Qdag done = Qdag.in(Path.of("../examples"), "check", "--strict");
        assertThat(done.status()).as(done.err()).isZero();
    }

    @Test
    void aFolderWithoutGraphsDoesNotPass() {
        assertThat(Qdag.in(project, "check").status()).isEqualTo(2);
    }
}
