package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHeapTest {
    @TempDir
    Path project;

    @Test
    void aGraphOfSixThousandNodesLoadsAndRunsIn256Megabytes() throws IOException, InterruptedException {
        var graph = new StringBuilder(
                "name: Long\ntarget: n5999\nnodes:\n  n0: {type: LITERAL, value: {data: [{n: 0}]}}\n");
        List<String> steps = List.of(
                "{type: JQ, jq: '{data: [{n: ($n%d.data[0].n + 1)}]}'}",
                "{type: SQLITE, sql: SELECT n + 1 AS n FROM n%d}", "{type: TRANSFORM, from: n%d, select: {n: .n + 1}}");
        IntStream.range(1, 6000)
                .forEach(index ->
                        graph.append("  n" + index + ": " + steps.get(index % 3).formatted(index - 1) + "\n"));
        Qdag.write(project.resolve("graphs/long.yaml"), graph.toString());

        assertThat(Qdag.forked(List.of("-Xmx256m"), project, "run", "Long", "--format", "csv"))
                .isEqualTo(new Qdag(0, "n\n5999\n", ""));
    }
}
