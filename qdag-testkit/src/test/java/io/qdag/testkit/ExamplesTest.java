package io.qdag.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.core.Engine;
import io.qdag.testkit.file.TestFile;
import io.qdag.testkit.junit.MockEngine;
import io.qdag.testkit.report.Coverage;
import io.qdag.testkit.run.TestRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The example project's test files, and the Java that the manual shows. */
class ExamplesTest {
    private static final Path EXAMPLES = Path.of("../examples");

    @RegisterExtension
    static final MockEngine qdag = MockEngine.ofProject(EXAMPLES);

    @TestFactory
    Stream<DynamicNode> testFiles() {
        return qdag.testFiles();
    }

    @Test
    void growthIsRelativeToTheEarlierPeriod() {
        qdag.mock("currentHeadcount", "[{countryCode: de, headcount: 150}]")
                .mock("previousHeadcount", List.of(Map.of("countryCode", "de", "headcount", 100)));

        qdag.assertRun("HeadcountGrowth", Map.of("continentCode", "eu"))
                .returns("[{countryCode: de, growth: 0.5}]")
                .sends("previousHeadcount", "countryCode IN ('de')");
    }

    @Test
    void theManualsJavaIsThisClasss() throws IOException {
        String manual = Files.readString(Path.of("../docs/testing.md"));
        String source = Files.readString(Path.of("src/test/java/io/qdag/testkit/ExamplesTest.java"));

        assertThat(source)
                .containsIgnoringWhitespaces(manual.split("```java\n", -1)[1].split("```", -1)[0]);
    }

    @Test
    void everyExampleIsCoveredInFull() {
        try (TestRunner runner = TestRunner.open(Engine.builder().project(EXAMPLES))) {
            var coverage = new Coverage(runner.graphs());
            List<TestFile> files = TestFile.inProject(EXAMPLES);
            files.forEach(file -> file.cases().stream().map(runner::run).forEach(coverage::add));

            assertThat(coverage.byGraph()).isNotEmpty().allSatisfy(graph -> {
                assertThat(files).extracting(TestFile::graph).contains(graph.graph());
                assertThat(List.of(graph.missedNodes(), graph.onlyMocked(), graph.missedBranches()))
                        .allMatch(List::isEmpty);
            });
        }
    }
}
