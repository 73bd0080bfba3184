package io.qdag.dag;

import static io.qdag.dag.Script.done;
import static io.qdag.dag.Script.on;
import static io.qdag.dag.Script.sleeper;
import static io.qdag.dag.Script.value;
import static io.qdag.dag.TimedOutException.Kind.GRAPH_TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** An interruptible task that is all its run has to do gets the driving thread, and is stopped like any other. */
class SoleTaskTest extends Specification {
    private static Script interruptible(Script.Body body) {
        return on(Placement.INTERRUPTIBLE, body);
    }

    /** Also checks that the driving thread is left without an interrupt. */
    private static Future<Outcome<Object>> driven(Run<Script, Object> run) {
        return inBackground(() -> {
            Outcome<Object> outcome = run.driveToEnd();
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            return outcome;
        });
    }

    @Test
    void aChainStaysOnTheDrivingThread() {
        graph.node("first", interruptible(task -> done(Thread.currentThread())));
        graph.node("main", interruptible(task -> done(List.of(task.dependency(0), Thread.currentThread()))))
                .dependsOn("first");

        assertThat(finished(start().drive()).value())
                .isEqualTo(List.of(Thread.currentThread(), Thread.currentThread()));
    }

    @Test
    void aTaskWithALimitOfItsOwnGetsAVirtualThread() {
        graph.timeout(seconds(60));
        graph.node("main", interruptible(task -> done(Thread.currentThread().isVirtual())))
                .timeout(seconds(2));

        assertThat(finished(start().drive()).value()).isEqualTo(true);
    }

    @Test
    void tasksThatAreReadyTogetherStillRunTogether() {
        var both = new CyclicBarrier(2);
        graph.node("left", interruptible(task -> done(both.await())));
        graph.node("right", interruptible(task -> done(both.await())));
        graph.node("main", value(1)).dependsOn("left").dependsOn("right");

        assertThat(finished(start().drive()).value()).isEqualTo(1);
    }

    @Test
    void aSleeperIsResumedWhileSuchATaskWaits() throws Exception {
        var started = new CountDownLatch(1);
        var resumed = new CountDownLatch(1);
        graph.node("job", sleeper().checkedBy((task, value) -> {
            resumed.countDown();
            return value;
        }));
        graph.node("before", value(0));
        graph.node("query", interruptible(task -> {
                    started.countDown();
                    resumed.await();
                    return done(1);
                }))
                .dependsOn("before");
        graph.node("main", value(2)).dependsOn("job").dependsOn("query");
        Run<Script, Object> run = start();
        var outcome = driven(run);
        started.await();

        run.deliver(new Delivery<>("job", 1, "id", "payload"));

        assertThat(finished(outcome.get()).value()).isEqualTo(2);
    }

    @Test
    void aTimeoutLeadsToTheFallbackAndNotToACancellation() throws Exception {
        Hang hang = new Hang();
        graph.node("spare", interruptible(task -> done(task.shouldStop())));
        graph.node("main", interruptible(hang)).timeout(seconds(2)).fallback("spare");
        var outcome = driven(start());
        hang.started.await();

        clock.advance(seconds(2));

        assertThat(finished(outcome.get()).value()).isEqualTo(false);
    }

    @Test
    void aShortLimitFiresThoughALongOneWasSetFirst() throws Exception {
        Hang patient = new Hang();
        Hang hasty = new Hang();
        graph.timeout(seconds(60)).node("main", interruptible(patient));
        graph.node("hasty", interruptible(hasty));
        var first = driven(start());
        patient.started.await();
        graph.timeout(seconds(1));
        var second = driven(start().node("hasty"));
        hasty.started.await();

        clock.advance(seconds(1));
        assertTimedOut(second.get(), GRAPH_TIMEOUT, "hasty");
        assertThat(first).isNotDone();
        clock.advance(seconds(59));
        assertTimedOut(first.get(), GRAPH_TIMEOUT, "main");
    }

    @Test
    void limitsFireOnTheSystemClockTimeAfterTime() throws Exception {
        graph.timeout(Duration.ofMillis(1)).node("main", interruptible(new Hang()));
        try (Evaluator real = Evaluator.builder().build()) {
            for (int round = 0; round < 50; round++) {
                assertTimedOut(driven(real.start(graph.build(), this, "input")).get(), GRAPH_TIMEOUT, "main");
            }
        }
    }

    @Test
    void aCancellationStopsIt() throws Exception {
        Hang hang = new Hang();
        graph.node("spare", value(1));
        graph.node("main", interruptible(hang)).fallback("spare");
        Run<Script, Object> run = start();
        var outcome = driven(run);
        hang.started.await();

        assertThat(run.cancel()).isTrue();

        assertThat(outcome.get()).isInstanceOf(Outcome.Cancelled.class);
        assertThat(ran).containsExactly("main");
    }

    @Test
    void anInterruptThatTheTaskTakesCancelsTheRunAndStaysSet() {
        graph.node("spare", value(1));
        graph.node("main", interruptible(task -> {
                    Thread.currentThread().interrupt();
                    return new Hang().run(task);
                }))
                .fallback("spare");

        assertThat(start().drive()).isInstanceOf(Outcome.Cancelled.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aPauseStopsItAndItIsRunAgainOnResuming() throws Exception {
        Hang hang = new Hang();
        graph.node("main", interruptible(task -> ran.size() == 1 ? hang.run(task) : done(task.attempt())));
        Run<Script, Object> run = start();
        var outcome = driven(run);
        hang.started.await();

        run.pause();

        assertThat(finished(wake(outcome.get()).drive()).value()).isEqualTo(1);
    }
}
