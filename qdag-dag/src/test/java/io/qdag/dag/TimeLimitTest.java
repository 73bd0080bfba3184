package io.qdag.dag;

import static io.qdag.dag.Script.calling;
import static io.qdag.dag.Script.collect;
import static io.qdag.dag.Script.done;
import static io.qdag.dag.Script.following;
import static io.qdag.dag.Script.inline;
import static io.qdag.dag.Script.on;
import static io.qdag.dag.Script.sleeper;
import static io.qdag.dag.Script.value;
import static io.qdag.dag.Script.virtual;
import static io.qdag.dag.TimedOutException.Kind.DEADLINE;
import static io.qdag.dag.TimedOutException.Kind.GRAPH_TIMEOUT;
import static io.qdag.dag.TimedOutException.Kind.NODE_TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TimeLimitTest extends Specification {
    /** Computes, a second at a time, until told to stop. */
    private Step<Object> compute(Task<Script, Object> task) {
        while (!task.shouldStop()) {
            clock.advance(seconds(1));
        }
        throw new IllegalStateException("gave up");
    }

    private Script taking(int time, Step<Object> step) {
        return inline(task -> {
            clock.advance(seconds(time));
            return step;
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"VIRTUAL", "INTERRUPTIBLE", "WORKER"})
    void blockedWorkIsInterruptedAtItsTimeout(Placement placement) throws Exception {
        Hang hang = new Hang();
        graph.node("main", on(placement, hang)).timeout(seconds(2));
        var outcome = inBackground(start()::drive);
        hang.started.await();
        clock.advance(seconds(2));

        assertThat(failed(outcome.get()).cause()).hasMessage("The node's timeout of 2s passed. Unfinished: main.");
        hang.interrupted.await();
    }

    @Test
    void limitsFireOnTheSystemClockToo() {
        graph.timeout(Duration.ofMillis(5)).node("main", virtual(new Hang()));
        try (Evaluator real = Evaluator.builder().build()) {
            assertTimedOut(real.start(graph.build(), this, "input").drive(), GRAPH_TIMEOUT, "main");
        }
    }

    @ParameterizedTest
    @EnumSource(Placement.class)
    void workThatGivesUpIsReportedAsTheLimitThatStoppedIt(Placement placement) {
        graph.timeout(seconds(5));
        graph.node("main", on(placement, this::compute)).timeout(seconds(2));
        graph.node("patient", on(placement, this::compute)).timeout(seconds(9)).fallback("spare");
        graph.node("spare", value(1));

        assertTimedOut(start().drive(), NODE_TIMEOUT, "main");
        assertTimedOut(start().node("patient").drive(), GRAPH_TIMEOUT, "patient");
    }

    @Test
    void aCheckThatGivesUpIsReportedAsTheLimitToo() {
        graph.timeout(seconds(5))
                .node("main", following("one").checkedBy((task, value) -> compute(task)))
                .branch("one");
        graph.node("one", value(1));
        assertTimedOut(start().drive(), GRAPH_TIMEOUT, "main");
    }

    @Test
    void aRowOfSlowChecksCannotOutrunTheTimeout() {
        Script.Check slow = (task, value) -> {
            clock.advance(seconds(3));
            return value;
        };
        graph.timeout(seconds(5))
                .node("main", following("next").checkedBy(slow))
                .branch("next");
        graph.node("next", following("one").checkedBy(slow)).branch("one");
        graph.node("one", value(1));
        assertTimedOut(start().drive(), GRAPH_TIMEOUT, "main");
    }

    @Test
    void aTaskTimesOutInTheWorkersQueueAndNeverRuns() throws Exception {
        Hang hang = new Hang();
        graph.node("main", on(Placement.WORKER, hang));
        graph.node("queued", on(Placement.WORKER, task -> done(1))).timeout(seconds(1));
        graph.node("later", on(Placement.WORKER, task -> done(2)));
        Run<Script, Object> hog = start();
        var hogged = inBackground(hog::drive);
        hang.started.await();

        assertTimedOut(
                start().node("queued")
                        .listener(event -> clock.advance(seconds(1)))
                        .drive(),
                NODE_TIMEOUT,
                "queued");
        hog.cancel();
        hogged.get();
        finished(start().node("later").drive());
        assertThat(ran).containsExactly("main", "later");
    }

    /** Keeps the owner busy from before the callee answers, at the given second, until second 10. */
    private Outcome<Object> answerWhileTheOwnerIsBusy(int second) {
        CompletableFuture<Thread> answering = new CompletableFuture<>();
        CountDownLatch ownerIsBusy = new CountDownLatch(1);
        callee("Quick").node("result", virtual(task -> {
            answering.complete(Thread.currentThread());
            ownerIsBusy.await();
            clock.advance(seconds(second));
            return done("answer");
        }));
        graph.node("main", collect()).dependsOn("call").dependsOn("busy");
        graph.node("call", calling("Quick")).timeout(seconds(2));
        graph.node("busy", inline(task -> {
            ownerIsBusy.countDown();
            answering.get().join();
            clock.advance(seconds(10 - second));
            return done("busy");
        }));
        return start().drive();
    }

    @Test
    void aResultThatCameInTimeCountsThoughTheOwnerWasBusy() {
        assertThat(finished(answerWhileTheOwnerIsBusy(1)).value()).isEqualTo(List.of("answer", "busy"));
    }

    @Test
    void aResultThatCameLateDoesNot() {
        assertTimedOut(answerWhileTheOwnerIsBusy(3), NODE_TIMEOUT, "call/result", "call");
    }

    @Test
    void aNodesTimeoutLeavesOutItsDependenciesAndItsBranch() {
        graph.node("main", following("after"))
                .dependsOn("before")
                .branch("after")
                .timeout(seconds(1));
        graph.node("before", taking(5, done(1)));
        graph.node("after", taking(5, done(2)));
        assertThat(finished(start().drive()).value()).isEqualTo(2);
    }

    @Test
    void aNodesTimeoutCoversAllItsAttempts() {
        graph.node("main", inline(task -> {
                    clock.advance(seconds(2));
                    throw new IOException();
                }))
                .retry(new Retry(9, Duration.ZERO, false))
                .timeout(seconds(5));
        assertTimedOut(start().drive(), NODE_TIMEOUT, "main");
        assertThat(ran).hasSize(3);
    }

    @Test
    void theTimeRemainingIsTheLeastOfAllTheLimitsAround() {
        Script remaining = inline(task -> done(task.remaining()));
        callee("Inner").timeout(seconds(30)).node("result", remaining).timeout(seconds(40));
        graph.node("main", calling("Inner"));
        graph.node("hurried", calling("Inner")).timeout(seconds(20));
        graph.node("free", remaining);

        assertThat(finished(start().node("free").drive()).value()).isEqualTo(Optional.empty());
        assertThat(finished(start().drive()).value()).isEqualTo(Optional.of(seconds(30)));
        assertThat(finished(start().node("hurried").drive()).value()).isEqualTo(Optional.of(seconds(20)));
        graph.deadline(seconds(10));
        assertThat(finished(start().node("hurried").drive()).value()).isEqualTo(Optional.of(seconds(10)));
    }

    @Test
    void aGraphsTimeoutAddsUpWorkAcrossSleepButLeavesTheSleepOut() {
        graph.timeout(seconds(5))
                .node("main", inline(task -> done(task.remaining())))
                .dependsOn("job");
        graph.node("job", taking(3, new Step.Suspend<>("job", null)));
        Outcome<Object> asleep = start().drive();
        clock.advance(Duration.ofHours(1));
        assertThat(finished(deliver(asleep, "job", "rows")).value()).isEqualTo(Optional.of(seconds(2)));
    }

    @Test
    void aSleepingCalleesTimeoutStandsStillWhileOthersWork() {
        callee("Job").timeout(seconds(1)).node("result", sleeper());
        graph.node("main", collect()).dependsOn("call").dependsOn("slow");
        graph.node("call", calling("Job"));
        graph.node("first", value(1));
        graph.node("slow", taking(60, done("slow"))).dependsOn("first");
        assertThat(finished(deliver(start().drive(), "call/result", "rows")).value())
                .isEqualTo(List.of("rows", "slow"));
    }

    @Test
    void aCalleesOwnLimitsAreItsCallersFailure() {
        callee("Slow").timeout(seconds(1)).node("result", inline(this::compute));
        callee("Job").deadline(seconds(1)).node("result", sleeper());
        graph.node("main", calling("Slow")).fallback("job");
        graph.node("job", calling("Job"));

        Outcome<Object> asleep = start().drive();
        clock.advance(seconds(1));
        assertTimedOut(wake(asleep).drive(), DEADLINE, "job/result");
    }

    @Test
    void aDeadlinePassesDuringSleepAndNamesTheUnfinished() {
        graph.deadline(seconds(90)).node("main", collect()).dependsOn("quick").dependsOn("job");
        graph.node("quick", value(1));
        graph.node("job", sleeper());
        Outcome<Object> asleep = start().drive();
        assertThat(suspended(asleep).nextDue()).contains(START.plusSeconds(90));
        clock.advance(seconds(90));

        Outcome<Object> outcome = deliver(asleep, "job", "too late");
        assertTimedOut(outcome, DEADLINE, "job", "main");
        assertThat(failed(outcome).path()).isEqualTo("job");
        assertThat(abandoned).containsExactly("job");
    }

    @Test
    void aStoredDeliveryCountsOnlyIfItCameWithinTheNodesTimeout() {
        graph.node("main", sleeper()).timeout(seconds(10));
        Outcome<Object> asleep = start().drive();
        clock.advance(seconds(60));

        Run<Script, Object> inTime = wake(asleep);
        inTime.deliver(new Delivery<>("main", 1, "id", "rows", START.plusSeconds(9)));
        assertThat(finished(inTime.drive()).value()).isEqualTo("rows");
        Run<Script, Object> late = wake(asleep);
        late.deliver(new Delivery<>("main", 1, "id", "rows", START.plusSeconds(11)));
        assertTimedOut(late.drive(), NODE_TIMEOUT, "main");
    }

    @Test
    void anEarlyDeliveryBuysNoExtraTime() {
        graph.node(
                        "main",
                        taking(7, new Step.Suspend<>("job", null)).resumedBy((task, payload) -> done(task.remaining())))
                .timeout(seconds(10));
        Run<Script, Object> run = start();
        run.deliver(new Delivery<>("main", 1, "id", "rows"));
        assertThat(finished(run.drive()).value()).isEqualTo(Optional.of(seconds(3)));
    }

    @Test
    void limitsOfCenturiesDoNotOverflow() {
        Duration ages = Duration.ofSeconds(Long.MAX_VALUE);
        graph.timeout(ages)
                .deadline(ages)
                .node("main", inline(task -> new Step.Suspend<>("job", ages)))
                .timeout(ages);
        assertThat(finished(deliver(start().drive(), "main", "rows")).value()).isEqualTo("rows");
        assertThat(new Retry(999, seconds(1), true).nanosAfter(900)).isPositive();
    }
}
