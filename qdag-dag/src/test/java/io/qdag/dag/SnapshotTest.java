package io.qdag.dag;

import static io.qdag.dag.Script.callingEach;
import static io.qdag.dag.Script.collect;
import static io.qdag.dag.Script.done;
import static io.qdag.dag.Script.failing;
import static io.qdag.dag.Script.inline;
import static io.qdag.dag.Script.sleeper;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SnapshotTest extends Specification {
    private static final JsonMapper JSON = new JsonMapper();
    private static final SnapshotCodec<Object> CODEC = new SnapshotCodec<>(value -> value, tree -> tree);

    private static Snapshot<Object> parse(String json) {
        return CODEC.decode(JSON.readerFor(Map.class).<Map<String, ?>>readValue(json));
    }

    private static String formatOne() throws IOException {
        return Files.readString(Path.of("src/test/resources/snapshot-1.json"));
    }

    /** A run that sleeps with a node in every state. */
    private Outcome<Object> everyState() {
        graph.timeout(seconds(60)).deadline(seconds(3_600));
        graph.node("main", collect()).dependsOn("broken").dependsOn("flaky").dependsOn("each");
        graph.node("broken", failing(new IllegalStateException("broken"))).fallback("job");
        graph.node("job", inline(task -> new Step.Suspend<>("job-7", seconds(600))))
                .dependsOn("rows");
        graph.node("rows", inline(task -> {
            task.note("partial rows");
            return done(3);
        }));
        graph.node("flaky", inline(task -> {
                    if (task.attempt() == 1) {
                        throw new IOException();
                    }
                    return done("second");
                }))
                .retry(new Retry(2, seconds(60), false));
        graph.node("each", callingEach("Job", List.of("a", "b", "c"), 1));
        callee("Job").node("result", sleeper());
        return deliver(deliver(start().drive(), "each[0]/result", "A"), "each[2]/result", "C");
    }

    @Test
    void formatOneIsStillWrittenAndRead() throws IOException {
        Snapshot<Object> snapshot = suspended(everyState()).snapshot();
        assertThat(JSON.<JsonNode>valueToTree(CODEC.encode(snapshot))).isEqualTo(JSON.readTree(formatOne()));
        assertThat(parse(formatOne())).isEqualTo(snapshot);

        clock.advance(seconds(600));
        Outcome.Finished<Object> outcome =
                finished(deliver(wake(parse(formatOne())).drive(), "each[1]/result", "B"));
        assertThat(outcome.value()).isEqualTo(List.of("woke", "second", List.of("A", "B", "C")));
        assertThat(outcome.notes()).containsExactly(new Outcome.Note("rows", "partial rows"));
        assertThat(outcome.fallbacks()).extracting(Outcome.Fallback::path).containsExactly("broken");
    }

    @Test
    void wakingWithNoNewsChangesNothing() {
        Outcome<Object> asleep = everyState();
        clock.advance(seconds(5));
        ran.clear();
        Run<Script, Object> run = wake(asleep);
        Stream.of("rows", "broken", "nowhere", "each[0]/result", "each[9]/result", "each#2[1]/result", "", "[")
                .forEach(path -> run.deliver(new Delivery<>(path, 1, "id", "late or lost")));
        run.deliver(new Delivery<>("flaky", 1, "id", "for an attempt that failed"));
        run.deliver(new Delivery<>("job", 2, "id", "for an attempt that cannot be"));

        assertThat(run.drive()).isEqualTo(asleep);
        assertThat(ran).isEmpty();
    }

    @Test
    void aRepeatedDeliveryDoesNotWakeTheNextSleep() {
        graph.node(
                "main",
                sleeper()
                        .resumedBy((task, payload) ->
                                ran.add("resume") && payload.orElseThrow().equals("half")
                                        ? new Step.Suspend<>("more", null)
                                        : done("all")));
        Outcome<Object> outcome = deliver(deliver(start().drive(), "main", "half"), "main", "half");
        assertThat(finished(deliver(outcome, "main", "rest")).value()).isEqualTo("all");
        assertThat(ran).containsExactly("main", "resume", "resume");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "version" : 1       | "version" : 2       | has format 2, and only format 1
            "version" : 1       | "version" : 1.5     | $.version is not an integer
            "done"              | "running"           | $.nodes.rows.state is not a known state
            "notes"             | "lost"              | .notes is missing
            00:10:00Z           | noon                | $.nodes.job.wakeAt cannot be read
            "rows" :            | "other" :           | 'job' has run before one of its dependencies
            "flaky" :           | "other" :           | 'other' is not in the graph
            "node" : "job"      | "node" : "main"     | 'broken' has no branch or fallback 'main'
            "graph" : "Job"     | "graph" : "Gone"    | 'each' calls 'Gone'
            "0" : "A"           | "7" : "A"           | 'each' has lost an item
            """)
    void aDamagedOrForeignSnapshotIsRefusedBeforeAnythingRuns(String from, String to, String message)
            throws IOException {
        everyState();
        ran.clear();
        String damaged = formatOne().replace(from, to);
        assertThatThrownBy(() -> wake(parse(damaged)).drive())
                .isInstanceOf(InvalidSnapshotException.class)
                .hasMessageContaining(message);
        assertThat(ran).isEmpty();
        assertThat(abandoned).isEmpty();
    }
}
