package io.qdag.dag;

import static io.qdag.dag.Script.callingEach;
import static io.qdag.dag.Script.done;
import static io.qdag.dag.Script.failing;
import static io.qdag.dag.Script.following;
import static io.qdag.dag.Script.inline;
import static io.qdag.dag.Script.sleeper;
import static io.qdag.dag.Script.value;
import static io.qdag.dag.Script.virtual;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** At this size recursion would overflow the stack, and quadratic work would not end. */
class ScaleTest extends Specification {
    private static final int SIZE = 100_000;

    private void chain(Script last, BiConsumer<String, String> link) {
        for (int index = 0; index < SIZE; index++) {
            link.accept(index == 0 ? "main" : "n" + index, "n" + (index + 1));
        }
        graph.node("n" + SIZE, last);
    }

    private void callChain(Script last) {
        Script descend = inline(task ->
                (int) task.input() == SIZE ? last.body().run(task) : new Step.Call<>("Down", (int) task.input() + 1));
        callee("Down").timeout(seconds(9)).node("result", descend);
        graph.node("main", inline(task -> new Step.Call<>("Down", 1)));
    }

    @Test
    void aChainOfDependencies() {
        chain(
                sleeper(),
                (name, next) -> graph.node(name, inline(task -> done((int) task.dependency(0) + 1)))
                        .dependsOn(next));
        assertThat(finished(deliver(start().drive(), "n" + SIZE, 0)).value()).isEqualTo(SIZE);
    }

    @Test
    void aChainOfBranches() {
        chain(value("end"), (name, next) -> graph.node(name, following(next)).branch(next));
        assertThat(finished(start().drive()).value()).isEqualTo("end");
    }

    @Test
    void aChainOfFallbacks() {
        Script broken = failing(new IllegalStateException());
        chain(value("end"), (name, next) -> graph.node(name, broken).fallback(next));
        assertThat(finished(start().drive()).fallbacks()).hasSize(SIZE);
    }

    @Test
    void aChainOfCallsThatFinishes() {
        callChain(inline(task -> {
            task.note("deep");
            return done("end");
        }));
        Outcome.Finished<Object> outcome = finished(start().drive());
        assertThat(outcome.value()).isEqualTo("end");
        assertThat(outcome.notes()).hasSize(1);
    }

    @Test
    void aChainOfCallsThatFails() {
        callChain(failing(new IllegalStateException()));
        assertThat(failed(start().drive()).path()).isEqualTo("main" + "/result".repeat(SIZE));
    }

    @Test
    void aChainOfCallsThatTimesOut() {
        callChain(inline(task -> {
            clock.advance(seconds(9));
            return done("late");
        }));
        assertThat(failed(start().drive()).cause()).hasMessageEndingWith("and " + (SIZE - 100) + " more.");
    }

    @Test
    void aNodeWithManyDependenciesThatShareOne() {
        var main = graph.node(
                "main",
                inline(task -> done(IntStream.range(0, SIZE)
                        .map(index -> (int) task.dependency("n" + index))
                        .sum())));
        graph.node("shared", value(1));
        for (int index = 0; index < SIZE; index++) {
            graph.node("n" + index, inline(task -> done(task.dependency(0))))
                    .dependsOn("shared")
                    .timeout(seconds(1));
            main.dependsOn("n" + index);
        }
        assertThat(finished(start().drive()).value()).isEqualTo(SIZE);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, SIZE})
    void aWideFanOut(int concurrency) {
        List<Integer> items = IntStream.range(0, SIZE).boxed().toList();
        callee("Echo").timeout(seconds(1)).node("result", virtual(task -> done(task.input())));
        graph.node("main", callingEach("Echo", items, concurrency));
        assertThat(finished(start().drive()).value()).isEqualTo(items);
    }
}
