package io.qdag.dag;

import static io.qdag.dag.Script.calling;
import static io.qdag.dag.Script.callingEach;
import static io.qdag.dag.Script.collect;
import static io.qdag.dag.Script.done;
import static io.qdag.dag.Script.following;
import static io.qdag.dag.Script.inline;
import static io.qdag.dag.Script.on;
import static io.qdag.dag.Script.sleeper;
import static io.qdag.dag.Script.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvaluationTest extends Specification {
    @Test
    void aSharedNodeRunsOnceAndAnUndemandedOneNever() {
        graph.node("main", following("taken"))
                .dependsOn("shared")
                .branch("taken")
                .branch("other")
                .fallback("spare");
        graph.node("taken", collect()).dependsOn("shared").dependsOn("shared");
        Stream.of("shared", "other", "spare", "stray").forEach(name -> graph.node(name, value(name)));

        assertThat(finished(start().drive()).value()).isEqualTo(List.of("shared", "shared"));
        assertThat(ran).containsExactly("shared", "main", "taken");
    }

    @Test
    void aRunMayBeForAChosenNodeOrForAll() {
        graph.node("main", value(1));
        graph.node("stray", value(2));
        assertThat(finished(start().node("stray").drive()).value()).isEqualTo(2);
        assertThat(ran).containsExactly("stray");
        assertThat(finished(start().allNodes().drive()).values()).isEqualTo(Map.of("main", 1, "stray", 2));
    }

    @Test
    void aTaskReadsOnlyItsOwnDependencies() {
        graph.node("main", inline(task -> done(task.dependency("far")))).dependsOn("near");
        graph.node("near", inline(task -> done(task.dependency("far")))).dependsOn("far");
        graph.node("far", value(1));
        assertThat(failed(start().drive()).cause()).hasMessage("Node 'main' does not depend on 'far'.");
    }

    @Test
    void independentNodesWorkAtTheSameTimeEachWhereItAsked() {
        CyclicBarrier together = new CyclicBarrier(Placement.values().length);
        Script.Body meet = task -> {
            together.await();
            Thread thread = Thread.currentThread();
            return done(task.placement() + " " + thread.isVirtual() + " "
                    + thread.getName().startsWith("qdag-worker"));
        };
        var main = graph.node("main", collect());
        for (Placement placement : Placement.values()) {
            graph.node(placement.name(), on(placement, meet));
            main.dependsOn(placement.name());
        }
        assertThat(finished(start().drive()).value())
                .isEqualTo(List.of(
                        "INLINE false false", "VIRTUAL true false", "INTERRUPTIBLE true false", "WORKER false true"));
    }

    @Test
    void anInlineTaskMovesToAWorkerWithinTheSameAttemptAndTime() {
        graph.node("main", inline(task -> {
                    task.note(task.placement().name());
                    clock.advance(seconds(1));
                    return task.mayMove()
                            ? new Step.MoveToWorker<>()
                            : done(List.of(
                                    task.attempt(),
                                    task.remaining().orElseThrow(),
                                    Thread.currentThread().isDaemon()));
                }))
                .timeout(seconds(5));
        Outcome.Finished<Object> outcome = finished(start().drive());
        assertThat(outcome.value()).isEqualTo(List.of(1, seconds(3), true));
        assertThat(outcome.notes()).containsExactly(new Outcome.Note("main", "WORKER"));
    }

    @Test
    void itemsOpenOnlyAsThereIsRoomAndTheirResultsKeepItemOrder() {
        graph.node("main", callingEach("Job", List.of("a", "b", "c"), 2));
        callee("Job").node("result", sleeper());

        Outcome<Object> outcome = start().drive();
        assertThat(suspended(outcome).waiting())
                .extracting(Outcome.Waiting::path)
                .containsExactly("main[0]/result", "main[1]/result");
        outcome = deliver(outcome, "main[1]/result", "B");
        assertThat(suspended(outcome).snapshot().nodes()).containsOnlyKeys("main", "main[0]/result", "main[2]/result");
        outcome = deliver(deliver(outcome, "main[2]/result", "C"), "main[0]/result", "A");
        assertThat(finished(outcome).value()).isEqualTo(List.of("A", "B", "C"));
    }

    @Test
    void noItemsGatherToAnEmptyResult() {
        graph.node("main", callingEach("Job", List.of(), 2));
        callee("Job").node("result", sleeper());
        assertThat(finished(start().drive()).value()).isEqualTo(List.of());
    }

    @Test
    void aFinishedCalleesInnerValuesAreLetGo() {
        AtomicReference<WeakReference<Object>> inner = new AtomicReference<>();
        callee("Big").timeout(seconds(9)).node("result", value("small")).dependsOn("big");
        callee("Big").node("big", inline(task -> {
            Object big = new Object();
            inner.set(new WeakReference<>(big));
            return done(big);
        }));
        graph.node("call", calling("Big"));
        graph.node("main", inline(task -> {
                    System.gc();
                    return done(inner.get().refersTo(null));
                }))
                .dependsOn("call");
        assertThat(finished(start().drive()).value()).isEqualTo(true);
    }

    @Test
    void eventsTellEachNodesStoryWithTimes() {
        graph.node("main", following("flaky")).branch("flaky");
        graph.node("flaky", inline(task -> {
                    clock.advance(seconds(1));
                    throw new IOException("down");
                }))
                .retry(new Retry(2, Duration.ZERO, false))
                .fallback("spare");
        graph.node("spare", calling("Nap"));
        callee("Nap").node("result", inline(task -> new Step.Suspend<>("handle", Duration.ZERO)));

        List<String> events = new ArrayList<>();
        start().listener(event -> events.add("%d %s @%d +%d %s"
                        .formatted(
                                Duration.between(START, event.time()).toSeconds(),
                                event,
                                event.attempt(),
                                event.elapsed().toSeconds(),
                                Stream.of(
                                                event.other(),
                                                event.value(),
                                                event.cause().map(Throwable::getMessage))
                                        .flatMap(Optional::stream)
                                        .toList())))
                .drive();
        assertThat(events)
                .containsExactly(
                        "0 STARTED main @1 +0 []",
                        "0 FOLLOWED main @1 +0 [flaky]",
                        "0 STARTED flaky @1 +0 []",
                        "1 RETRIED flaky @1 +1 [down]",
                        "1 STARTED flaky @2 +1 []",
                        "2 FELL_BACK flaky @2 +2 [spare, down]",
                        "2 STARTED spare @1 +0 []",
                        "2 CALLED spare @1 +0 [Nap]",
                        "2 STARTED spare/result @1 +0 []",
                        "2 SUSPENDED spare/result @1 +0 []",
                        "2 RESUMED spare/result @1 +0 []",
                        "2 FINISHED spare/result @1 +0 [woke]",
                        "2 FINISHED spare @1 +0 [woke]",
                        "2 FINISHED flaky @2 +2 [woke]",
                        "2 FINISHED main @1 +2 [woke]");
    }

    @Test
    void aRunIsDrivenOnce() {
        graph.node("main", value(1));
        Run<Script, Object> run = start();
        run.drive();
        assertThatThrownBy(run::drive).hasMessageContaining("driven once");
    }
}
