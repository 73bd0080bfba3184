package io.qdag.dag;

import static io.qdag.dag.Script.calling;
import static io.qdag.dag.Script.callingEach;
import static io.qdag.dag.Script.collect;
import static io.qdag.dag.Script.done;
import static io.qdag.dag.Script.failing;
import static io.qdag.dag.Script.following;
import static io.qdag.dag.Script.inline;
import static io.qdag.dag.Script.on;
import static io.qdag.dag.Script.sleeper;
import static io.qdag.dag.Script.value;
import static io.qdag.dag.Script.virtual;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FailureTest extends Specification {
    private static final Script.Check REJECT = (task, value) -> {
        throw new IllegalStateException("rejected " + value);
    };

    private final Exception broken = new IllegalStateException("broken");

    @BeforeEach
    void addASpare() {
        graph.node("spare", value("spare"));
    }

    @ParameterizedTest
    @EnumSource(Placement.class)
    void evenAnErrorFailsItsNode(Placement placement) {
        Error error = new StackOverflowError();
        Script script = on(placement, task -> {
            throw error;
        });
        graph.node("main", script);
        assertThat(start().drive()).isEqualTo(new Outcome.Failed<>("main", script, error));
    }

    @Test
    void aNullAnswerOrAnUndeclaredBranchFailsItsNode() {
        graph.node("main", inline(task -> null));
        graph.node("astray", following("spare"));
        assertThat(failed(start().drive()).cause()).hasMessageContaining("null");
        assertThat(failed(start().node("astray").drive()).cause())
                .hasMessage("Node 'astray' has no branch to 'spare'.");
    }

    @Test
    void aFailureStopsTheWorkInFlightAndAbandonsTheSleepers() throws Exception {
        Hang hang = new Hang();
        graph.node("main", collect()).dependsOn("slow").dependsOn("job").dependsOn("bad");
        graph.node("slow", virtual(hang));
        graph.node("job", sleeper());
        graph.node("bad", inline(task -> {
            hang.started.await();
            throw broken;
        }));
        List<String> events = new ArrayList<>();

        assertThat(failed(start().listener(event -> events.add(event.toString()))
                                .drive())
                        .path())
                .isEqualTo("bad");
        hang.interrupted.await();
        assertThat(abandoned).containsExactly("job");
        assertThat(events).endsWith("FAILED bad", "CANCELLED slow", "CANCELLED job");
    }

    @Test
    void aFallbackHidesNeitherADependencyNorABranchNorARefusal() {
        graph.node("bad", failing(broken));
        graph.node("main", collect()).dependsOn("bad").fallback("spare");
        graph.node("chooser", following("bad")).branch("bad").fallback("spare");
        graph.node("refused", failing(new SecurityException())).fallback("spare");

        assertThat(failed(start().drive()).path()).isEqualTo("bad");
        assertThat(failed(start().node("chooser").drive()).path()).isEqualTo("bad");
        assertThat(failed(start().node("refused").drive()).path()).isEqualTo("refused");
        assertThat(ran).doesNotContain("spare");
    }

    @Test
    void aRejectedValueIsTheNodesOwnFailureOnlyIfItIsOwnOrCalled() {
        Script.Check onlySpare = (task, value) -> value.equals("spare") ? "checked spare" : REJECT.finish(task, value);
        callee("One").node("result", value(1));
        graph.node("main", value(1).checkedBy(onlySpare)).fallback("spare");
        graph.node("caller", calling("One").checkedBy(onlySpare)).fallback("spare");
        graph.node("two", value(2));
        graph.node("chooser", following("two").checkedBy(onlySpare))
                .branch("two")
                .fallback("spare");
        graph.node("picky", value(1).checkedBy(REJECT)).fallback("spare");

        assertThat(finished(start().drive()).value()).isEqualTo("checked spare");
        assertThat(finished(start().node("caller").drive()).value()).isEqualTo("checked spare");
        assertThat(failed(start().node("chooser").drive()).cause()).hasMessage("rejected 2");
        assertThat(failed(start().node("picky").drive()).cause()).hasMessage("rejected spare");
    }

    @Test
    void aCalleesFailureCancelsOnlyItsOwnPrefix() {
        callee("Bad").node("result", collect()).dependsOn("job").dependsOn("bad");
        callee("Bad").node("job", sleeper());
        callee("Bad").node("bad", failing(broken));
        graph.node("main", collect()).dependsOn("job").dependsOn("call");
        graph.node("job", sleeper());
        graph.node("call", calling("Bad")).fallback("spare");

        Outcome.Finished<Object> outcome = finished(deliver(start().drive(), "job", "rows"));
        assertThat(outcome.value()).isEqualTo(List.of("rows", "spare"));
        assertThat(abandoned).containsExactly("call/job");
        assertThat(outcome.fallbacks())
                .containsExactly(new Outcome.Fallback(
                        "call", "call/bad", new RecordedFailure("java.lang.IllegalStateException", "broken")));
    }

    @Test
    void anUnknownCalleeOrABadInputIsTheCallersFailure() {
        callee("Job").node("result", sleeper());
        graph.node("main", calling("Missing"));
        graph.node("each", callingEach("Job", List.of("good", "bad input"), 2)).fallback("spare");

        assertThat(failed(start().drive()).cause()).hasMessage("no such graph");
        assertThat(finished(start().node("each").drive()).fallbacks().getFirst().cause())
                .hasMessage("bad input");
    }

    @Test
    void backoffsDoubleAndLongOnesAreSleptThrough() {
        graph.node("main", failing(new IOException())).retry(new Retry(4, seconds(60), true));
        Outcome<Object> outcome = start().drive();
        for (int wait : new int[] {60, 120, 240}) {
            assertThat(suspended(outcome).nextDue()).contains(clock.instant().plusSeconds(wait));
            clock.advance(seconds(wait - 1));
            outcome = wake(outcome).drive();
            clock.advance(seconds(1));
            outcome = wake(outcome).drive();
        }
        assertThat(failed(outcome).cause()).isInstanceOf(IOException.class);
        assertThat(ran).hasSize(4);
    }

    @Test
    void aShortBackoffIsWaitedOutWithoutSuspending() {
        graph.node("main", failing(new IOException())).retry(new Retry(2, seconds(1), false));
        Run<Script, Object> run = start().checkpoints(new Checkpoints<>() {
            @Override
            public void commit(Snapshot<Object> snapshot) {}

            @Override
            public void progressed(Supplier<Snapshot<Object>> snapshot) {
                assertThat(ran).hasSize(1);
                clock.advance(seconds(1));
            }
        });
        failed(run.drive());
        assertThat(ran).hasSize(2);
    }

    @Test
    void thereIsNoRetryOfALastingFaultNorOneThatCouldNotStartInTime() {
        graph.node("main", failing(broken)).retry(new Retry(3, Duration.ZERO, false));
        graph.node("hurried", failing(new IOException()))
                .retry(new Retry(3, seconds(2), false))
                .timeout(seconds(1));

        assertThat(failed(start().drive()).cause()).isSameAs(broken);
        assertThat(failed(start().node("hurried").drive()).cause()).isInstanceOf(IOException.class);
        assertThat(ran).containsExactly("main", "hurried");
    }

    @Test
    void aRetriedCallHasAFreshPrefixAndForgetsTheFirstAttemptsNotes() {
        callee("Flaky").node("rows", inline(task -> {
            task.note("partial rows");
            return done(1);
        }));
        callee("Flaky")
                .node("result", inline(task -> {
                    if (task.path().equals("main/result")) {
                        throw new IOException();
                    }
                    return done(task.path());
                }))
                .dependsOn("rows");
        graph.node("main", calling("Flaky")).retry(new Retry(2, Duration.ZERO, false));

        Outcome.Finished<Object> outcome = finished(start().drive());
        assertThat(outcome.value()).isEqualTo("main#2/result");
        assertThat(outcome.notes()).containsExactly(new Outcome.Note("main#2/rows", "partial rows"));
    }

    @Test
    void endlessRecursionMeetsTheLimitOnNodesWhichNoFallbackHides() {
        callee("Again").node("result", calling("Again"));
        graph.node("main", calling("Again")).fallback("spare");
        try (Evaluator small = Evaluator.builder().maximumNodes(50).build()) {
            assertThat(failed(small.start(graph.build(), this, "input").drive()).cause())
                    .isInstanceOf(TooManyNodesException.class)
                    .hasMessageContaining("more than 50 nodes");
        }
        assertThat(ran).hasSize(50);
    }

    @Test
    void aTaskThatNeedsAWorkerFailsOnceTheEvaluatorIsClosed() {
        graph.node("main", on(Placement.WORKER, task -> done(1)));
        evaluator.close();
        assertThat(failed(start().drive()).cause()).isInstanceOf(RejectedExecutionException.class);
    }
}
