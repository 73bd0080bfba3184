package io.qdag.dag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GraphTest {
    private final Graph.Builder<Integer, String> graph =
            Graph.<Integer, String>builder().target("a");

    @Test
    void aCycleThroughAnyKindOfEdgeIsRefusedAsAPath() {
        graph.node("a", 1).dependsOn("b");
        graph.node("b", 2).branch("c");
        graph.node("c", 3).fallback("a");
        assertThatThrownBy(graph::build).hasMessage("The graph has a cycle: a -> b -> c -> a");
    }

    @Test
    void mistakesAreRefusedByName() {
        assertThatThrownBy(graph::build).hasMessage("The graph has no node 'a'.");
        var node = graph.node("a", 1).fallback("missing");
        assertThatThrownBy(graph::build).hasMessageContaining("'a' has an edge to 'missing'");
        assertThatThrownBy(() -> node.fallback("other")).hasMessageContaining("already has a fallback");
        assertThatThrownBy(() -> node.timeout(Duration.ZERO)).hasMessageContaining("must be positive");
        assertThatThrownBy(() -> graph.node("a", 2)).hasMessageContaining("already has a node 'a'");
        assertThatThrownBy(() -> graph.node("a/b", 2)).hasMessageContaining("'a/b'");
    }

    @Test
    void aBuiltGraphIgnoresLaterChangesToItsBuilder() {
        var node = graph.node("a", 1);
        Graph<Integer, String> built = graph.build();
        graph.node("b", 2);
        node.dependsOn("b");
        assertThat(built.nodes())
                .singleElement()
                .satisfies(only -> assertThat(only.edges()).isEmpty());
    }

    @Test
    void eachTangleGivesItsShortestCycleThroughItsFirstKey() {
        Map<String, List<String>> edges = new LinkedHashMap<>();
        edges.put("entry", List.of("b", "unknown"));
        edges.put("a", List.of("b", "c"));
        edges.put("b", List.of("c"));
        edges.put("c", List.of("self", "a"));
        edges.put("self", List.of("self"));
        assertThat(Cycles.find(edges)).containsExactly(List.of("a", "c", "a"), List.of("self", "self"));
    }

    @Test
    void aVeryLongCycleNeedsNoStack() {
        Map<Integer, List<Integer>> ring = new HashMap<>();
        IntStream.range(0, 100_000).forEach(key -> ring.put(key, List.of((key + 1) % 100_000)));
        assertThat(Cycles.find(ring).getFirst()).hasSize(100_001);
    }

    @Test
    void mermaidShowsTheKindsOfEdgeAndKeepsLabelsAsText() {
        graph.node("a", 1)
                .edge(Graph.Edge.Kind.DEPENDENCY, "end", "x|y")
                .branch("\"<b>")
                .fallback("end");
        graph.node("end", 2);
        graph.node("\"<b>", 3).dependsOn("end");
        assertThat(Mermaid.of(graph.build())).isEqualTo("""
                flowchart TD
                    n0[["a"]]
                    n1["end"]
                    n2["#34;#60;b#62;"]
                    n1 -->|"x#124;y"| n0
                    n2 -.->|"branch"| n0
                    n1 -.->|"fallback"| n0
                    n1 --> n2
                """);
    }
}
