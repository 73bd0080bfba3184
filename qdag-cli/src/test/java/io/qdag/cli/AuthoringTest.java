package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands around a graph, on the starter project. */
class AuthoringTest {
    @TempDir
    Path project;

    private Path tests;

    @BeforeEach
    void init() {
        assertThat(Qdag.in(project, "init").status()).isZero();
        tests = project.resolve("tests/revenue.yaml");
    }

    @Test
    void theStarterRunsPassesItsTestsAndIsNeverOverwritten() throws IOException {
        assertThat(Qdag.in(project, "run", "Revenue").json().path("data")).hasSize(4);
        assertThat(Qdag.in(project, "check", "--strict").status()).isZero();
        Files.delete(project.resolve("data/orders.csv"));
        assertThat(Qdag.in(project, "test").out()).endsWith("2 passed, 0 failed.\n");
        assertThat(Qdag.in(project, "init").status()).isEqualTo(2);
        assertThat(project.resolve("data/orders.csv")).doesNotExist();
    }

    @Test
    void aFailureIsReportedAsXmlAndMendedByAnUpdate() throws Exception {
        String right = "\uFEFF" + Files.readString(tests).replace("year's total", "<total> & \\u0001");
        Files.writeString(tests, right.replace("percent: 75", "percent: 70"));
        Path xml = project.resolve("reports/junit.xml");

        Qdag failed = Qdag.in(project, "test", "--junit", xml.toString());
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.out()).contains("revenue.yaml:4:", "row 1 (country: us), percent: expected 70, got 75");
        var report = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(xml.toFile());
        assertThat(report.getElementsByTagName("testcase").getLength()).isEqualTo(2);
        assertThat(report.getElementsByTagName("failure").getLength()).isEqualTo(1);

        assertThat(Qdag.in(project, "test", "--update").out()).endsWith("2 passed, 0 failed, 1 updated.\n");
        assertThat(Files.readString(tests)).isEqualTo(right.replace("percent: 75", "percent: 75.0"));
    }

    @Test
    void casesAreChosenByGraphFileOrNameAndChoosingNoneIsAnError() throws IOException {
        assertThat(Qdag.in(project, "test", "Revenue", "tests/revenue.yaml", "--case", "REFUNDS")
                        .out())
                .endsWith("1 passed, 0 failed.\n");
        assertThat(Qdag.in(project, "test", "Revenu").err()).contains("Did you mean 'Revenue'?");
        assertThat(Qdag.in(project, "test", "--case", "nothing").status()).isEqualTo(2);
        Files.writeString(tests, "graph: Revenu\ncases: [{name: a}]");
        assertThat(Qdag.in(project, "test").err()).contains("revenue.yaml:1:8", "Did you mean 'Revenue'?");
        Files.delete(tests);
        assertThat(Qdag.in(project, "test").status()).isEqualTo(2);
    }

    @Test
    void aRecordingIsAddedToItsFileAndOverwritesNothing() throws IOException {
        String before = Files.readString(tests);
        Path graph = project.resolve("graphs/revenue.yaml");

        assertThat(Qdag.in(project, "run", "Revenue", "--record", tests.toString())
                        .status())
                .isZero();
        assertThat(Qdag.in(project, "run", "Revenue", "--node", "byCountry", "--record", tests.toString())
                        .status())
                .isZero();
        assertThat(Qdag.in(
                                project,
                                "run",
                                "Revenue",
                                "--record",
                                project.resolve("tests/new/r.json").toString())
                        .status())
                .isZero();
        assertThat(Qdag.in(project, "run", "Revenue", "--record", graph.toString())
                        .status())
                .isEqualTo(2);

        assertThat(Files.readString(tests)).startsWith(before);
        assertThat(Qdag.in(project, "test").out()).endsWith("5 passed, 0 failed.\n");
    }

    @Test
    void aTraceShowsWhatRanAndWhatWasSkippedEvenAfterAFailure() throws IOException {
        Qdag traced = Qdag.in(project, "run", "Revenue", "--node", "byCountry", "--trace");
        assertThat(traced.json().path("columns")).hasSize(2);
        assertThat(traced.err())
                .containsPattern("byCountry +SQL .* 4 +\\|#+")
                .containsPattern("shares +SQLITE +skipped");

        Qdag.write(
                project.resolve("graphs/outer.yaml"),
                "{name: Outer, nodes: {a: {type: CALL, graph: Revenue}}, target: a}");
        assertThat(Qdag.in(project, "run", "Outer", "--trace").err()).contains("a/byCountry -> a/shares -> a");

        Qdag.write(
                project.resolve("graphs/bad.yaml"),
                "{name: Bad, nodes: {a: {type: JQ, jq: 'error(\"no\")'}}, target: a}");
        assertThat(Qdag.in(project, "run", "Bad", "--trace").err()).containsPattern("a +JQ .*failed");
    }

    @Test
    void anExplanationBindsWhatItCanAndShowsBothSidesOfAnOpenChoice() throws IOException {
        Qdag.write(project.resolve("graphs/g.yaml"), """
                name: G
                nodes:
                  first: {type: SQL, source: shop, sql: "SELECT id FROM orders WHERE year = {{.year}}"}
                  some: {type: SQL, source: shop, sql: "SELECT 1 WHERE year = {{.year}} AND id IN ({{[$first.data[].id]}})"}
                  none: {type: SQL, source: shop, sql: "SELECT {{$QDAG_PRINCIPAL.tenant}}"}
                  choice: {type: CONDITIONAL, if: {$do: [$first.data, length > 0]}, then: some, else: none}
                target: choice
                """);

        assertThat(Qdag.in(project, "explain", "G", "--input", "{\"year\": 7}").out())
                .containsSubsequence(
                        "Step 1",
                        "year = 7",
                        "Step 2",
                        "if: ",
                        "$first.data",
                        "Step 3, in parallel",
                        "year = 7 AND id IN ({{[$first.data[].id]}})",
                        "=> fails:",
                        "'tenant'");
        assertThat(Qdag.in(project, "explain", "G", "--input", "{\"year\": 7}", "--mock", "first=[{\"id\": 3}]")
                        .out())
                .contains("=> takes some", "year = 7 AND id IN (3)", "Not needed: none.");
        assertThat(Qdag.in(project, "explain", "Revenue", "--case", "refunds", "--set", "year=2023")
                        .out())
                .contains("revenue: 3000");
        assertThat(Qdag.in(project, "explain", "G", "--mock", "frist=[]").err()).contains("Did you mean 'first'?");
        assertThat(Qdag.in(project, "explain", "Revenue", "--input", "{\"yaer\": 1}")
                        .status())
                .isEqualTo(2);
    }
}
