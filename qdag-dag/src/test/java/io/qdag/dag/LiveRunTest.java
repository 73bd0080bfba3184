package io.qdag.dag;

import static io.qdag.dag.Script.callingEach;
import static io.qdag.dag.Script.collect;
import static io.qdag.dag.Script.done;
import static io.qdag.dag.Script.inline;
import static io.qdag.dag.Script.on;
import static io.qdag.dag.Script.sleeper;
import static io.qdag.dag.Script.value;
import static io.qdag.dag.Script.virtual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LiveRunTest extends Specification {
    @Test
    void aDeliveryIsTakenWhileOtherNodesStillWork() throws Exception {
        CountDownLatch asleep = new CountDownLatch(1);
        CountDownLatch resumed = new CountDownLatch(1);
        graph.node("main", collect()).dependsOn("job").dependsOn("slow");
        graph.node("job", sleeper().resumedBy((task, payload) -> {
            resumed.countDown();
            return done(payload.orElseThrow());
        }));
        graph.node("slow", virtual(task -> {
            resumed.await();
            return done("slow");
        }));
        Run<Script, Object> run = start().listener(event -> {
            if (event.kind() == Event.Kind.SUSPENDED) {
                asleep.countDown();
            }
        });
        var outcome = inBackground(run::drive);
        asleep.await();

        assertThat(run.deliver(new Delivery<>("job", 1, "id", "rows"))).isTrue();
        assertThat(finished(outcome.get()).value()).isEqualTo(List.of("rows", "slow"));
        assertThat(run.deliver(new Delivery<>("job", 1, "late", "rows"))).isFalse();
        assertThat(run.cancel()).isFalse();
    }

    @Test
    void aDeliveryThatRacesWithSuspensionIsEitherTakenOrRefused() throws Exception {
        graph.node("main", sleeper());
        for (int round = 0; round < 500; round++) {
            Run<Script, Object> run = start();
            var outcome = inBackground(run::drive);
            IntStream.range(0, round * 10).forEach(unused -> Thread.onSpinWait());
            boolean taken = run.deliver(new Delivery<>("main", 1, "id", "rows"));
            assertThat(outcome.get()).isInstanceOf(taken ? Outcome.Finished.class : Outcome.Suspended.class);
        }
    }

    @Test
    void drivingToTheEndWaitsThroughSleep() throws Exception {
        CountDownLatch asleep = new CountDownLatch(2);
        graph.timeout(seconds(1)).node("main", inline(task -> new Step.Suspend<>("job", seconds(60))));
        Run<Script, Object> run = start().listener(event -> asleep.countDown());
        var outcome = inBackground(run::driveToEnd);
        asleep.await();
        clock.advance(seconds(60));
        assertThat(finished(outcome.get()).value()).isEqualTo("woke");
    }

    @Test
    void cancellingInterruptsBlockedWork() throws Exception {
        Hang hang = new Hang();
        graph.node("main", virtual(hang));
        Run<Script, Object> run = start();
        var outcome = inBackground(run::drive);
        hang.started.await();

        assertThat(run.cancel()).isTrue();
        assertThat(outcome.get()).isInstanceOf(Outcome.Cancelled.class);
        hang.interrupted.await();
    }

    @ParameterizedTest
    @EnumSource(Placement.class)
    void interruptingTheDriverCancelsTheRunAndStaysSet(Placement placement) {
        Thread driver = Thread.currentThread();
        graph.node("spare", value(1));
        graph.node("main", on(placement, task -> {
                    driver.interrupt();
                    throw new IllegalStateException("should stop: " + task.shouldStop());
                }))
                .fallback("spare");

        assertThat(start().drive()).isInstanceOf(Outcome.Cancelled.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(ran).containsExactly("main");
    }

    @Test
    void cancellingASnapshotAbandonsItsJobsAndRunsNothing() {
        graph.node("main", callingEach("Job", List.of(1, 2, 3), 2));
        callee("Job").node("result", sleeper());
        Run<Script, Object> run = wake(start().drive());
        ran.clear();
        run.cancel();

        assertThat(run.drive()).isInstanceOf(Outcome.Cancelled.class);
        assertThat(abandoned).containsExactly("main[0]/result", "main[1]/result");
        assertThat(ran).isEmpty();
    }

    @Test
    void aJobThatAStaleTaskStartedIsAbandonedAndTheRunDoesNotWaitForIt() throws Exception {
        Semaphore runIsOver = new Semaphore(0);
        graph.node("spare", value("spare"));
        graph.node("main", virtual(task -> {
                    clock.advance(seconds(1));
                    runIsOver.acquireUninterruptibly();
                    return new Step.Suspend<>("job", null);
                }))
                .timeout(seconds(1))
                .fallback("spare");

        assertThat(finished(start().drive()).value()).isEqualTo("spare");
        runIsOver.release();
        assertThat(abandoned.take()).isEqualTo("job");
    }

    @ParameterizedTest
    @EnumSource(Placement.class)
    void stateIsCommittedBeforeASubmissionAndRepeatsTheSameAttempt(Placement placement) {
        List<Snapshot<Object>> stored = new CopyOnWriteArrayList<>();
        List<String> submitted = new CopyOnWriteArrayList<>();
        graph.node("first", value(1));
        graph.node("main", on(placement, task -> {
                    if (task.attempt() == 1) {
                        throw new IOException();
                    }
                    task.commit();
                    submitted.add("attempt " + task.attempt() + " after commit " + stored.size());
                    return new Step.Suspend<>("job", null);
                }))
                .dependsOn("first")
                .retry(new Retry(2, Duration.ZERO, false));

        suspended(start().checkpoints(stored::add).drive());
        suspended(wake(stored.getFirst()).checkpoints(stored::add).drive());
        assertThat(submitted).containsExactly("attempt 2 after commit 1", "attempt 2 after commit 2");
        assertThat(ran).containsOnlyOnce("first");
    }

    @ParameterizedTest
    @EnumSource(Placement.class)
    void aFailedCommitSubmitsNothingAndNoFallbackHidesIt(Placement placement) throws Exception {
        CompletableFuture<Boolean> submitted = new CompletableFuture<>();
        graph.node("spare", value(1));
        graph.node("main", on(placement, task -> {
                    try {
                        task.commit();
                        submitted.complete(true);
                        return done(1);
                    } finally {
                        submitted.complete(false);
                    }
                }))
                .fallback("spare");
        Run<Script, Object> run = start().checkpoints(snapshot -> {
            throw new IllegalStateException("the store is down");
        });

        assertThatThrownBy(run::drive).hasMessage("the store is down");
        assertThat(submitted.get()).isFalse();
    }

    @Test
    void aCheckpointDuringAResumeStillHoldsItsDelivery() {
        List<Snapshot<Object>> stored = new ArrayList<>();
        graph.node("main", sleeper().resumedBy((task, payload) -> {
            task.commit();
            return done(payload.orElseThrow());
        }));
        Run<Script, Object> run = start().checkpoints(stored::add);
        run.deliver(new Delivery<>("main", 1, "id", "rows"));
        finished(run.drive());
        assertThat(finished(wake(stored.getFirst()).drive()).value()).isEqualTo("rows");
    }

    @Test
    void pausingStopsTasksButKeepsJobsAndResults() throws Exception {
        Hang hang = new Hang();
        graph.node("main", collect()).dependsOn("job").dependsOn("slow");
        graph.node("job", sleeper());
        graph.node("first", value(1));
        graph.node("slow", virtual(task -> hang.started.getCount() > 0 ? hang.run(task) : done("again")))
                .dependsOn("first");
        Run<Script, Object> run = start();
        var paused = inBackground(run::drive);
        hang.started.await();
        run.pause();

        assertThat(suspended(paused.get()).nextDue()).contains(START);
        hang.interrupted.await();
        assertThat(finished(deliver(paused.get(), "job", "rows")).value()).isEqualTo(List.of("rows", "again"));
        assertThat(ran).containsExactly("job", "first", "slow", "slow", "main");
        assertThat(abandoned).isEmpty();
    }
}
