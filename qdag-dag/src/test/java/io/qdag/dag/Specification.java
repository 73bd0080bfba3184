package io.qdag.dag;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** What the specifications share: a graph under construction, a manual clock, one worker, and a visitor of scripts. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class Specification implements Visitor<Script, Object> {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    final ManualClock clock = new ManualClock(START);
    final Evaluator evaluator = Evaluator.builder().clock(clock).workers(1).build();
    final Graph.Builder<Script, Void> graph = Graph.<Script, Void>builder().target("main");
    final Map<String, Graph.Builder<Script, Void>> callees = new HashMap<>();
    final Queue<String> ran = new ConcurrentLinkedQueue<>();
    final BlockingQueue<Object> abandoned = new LinkedBlockingQueue<>();

    private final Map<String, Graph<Script, Void>> built = new HashMap<>();

    @AfterEach
    void closeEvaluator() {
        evaluator.close();
    }

    /** Work that waits until it is interrupted. */
    static final class Hang implements Script.Body {
        final CountDownLatch started = new CountDownLatch(1);
        final CountDownLatch interrupted = new CountDownLatch(1);

        @Override
        public Step<Object> run(Task<Script, Object> task) throws InterruptedException {
            started.countDown();
            try {
                new CountDownLatch(1).await();
                throw new AssertionError("Nothing opens that latch.");
            } finally {
                interrupted.countDown();
            }
        }
    }

    static Duration seconds(long seconds) {
        return Duration.ofSeconds(seconds);
    }

    Graph.Builder<Script, Void> callee(String name) {
        return callees.computeIfAbsent(
                name, unused -> Graph.<Script, Void>builder().target("result"));
    }

    Run<Script, Object> start() {
        return evaluator.start(graph.build(), this, "input");
    }

    Run<Script, Object> wake(Outcome<Object> outcome) {
        return wake(suspended(outcome).snapshot());
    }

    /** Always by way of the codec. */
    Run<Script, Object> wake(Snapshot<Object> snapshot) {
        SnapshotCodec<Object> codec = new SnapshotCodec<>(value -> value, tree -> tree);
        return evaluator.resume(graph.build(), this, codec.decode(codec.encode(snapshot)));
    }

    Outcome<Object> deliver(Outcome<Object> outcome, String path, Object payload) {
        Run<Script, Object> run = wake(outcome);
        run.deliver(new Delivery<>(path, 1, payload.toString(), payload));
        return run.drive();
    }

    static Future<Outcome<Object>> inBackground(Callable<Outcome<Object>> drive) {
        FutureTask<Outcome<Object>> outcome = new FutureTask<>(drive);
        Thread.ofPlatform().daemon().start(outcome);
        return outcome;
    }

    static Outcome.Finished<Object> finished(Outcome<Object> outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Finished.class);
        return (Outcome.Finished<Object>) outcome;
    }

    static Outcome.Suspended<Object> suspended(Outcome<Object> outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Suspended.class);
        return (Outcome.Suspended<Object>) outcome;
    }

    static Outcome.Failed<Object> failed(Outcome<Object> outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Failed.class);
        return (Outcome.Failed<Object>) outcome;
    }

    static void assertTimedOut(Outcome<Object> outcome, TimedOutException.Kind kind, String... unfinished) {
        assertThat(failed(outcome).cause()).isInstanceOfSatisfying(TimedOutException.class, cause -> {
            assertThat(cause.kind()).isEqualTo(kind);
            assertThat(cause.unfinished()).containsExactly(unfinished);
        });
    }

    @Override
    public Step<Object> run(Task<Script, Object> task) throws Exception {
        ran.add(task.name());
        return task.data().body().run(task);
    }

    @Override
    public Step<Object> resume(Task<Script, Object> task, Object handle, Optional<Object> payload) throws Exception {
        return task.data().resumption().resume(task, payload);
    }

    @Override
    public Placement placement(Script script) {
        return script.placement();
    }

    @Override
    public Graph<Script, ?> callee(Task<Script, Object> caller, String name) {
        return built.computeIfAbsent(
                name,
                unused -> Objects.requireNonNull(callees.get(name), "no such graph")
                        .build());
    }

    @Override
    public Object calleeInput(Task<Script, Object> caller, String name, Object input) {
        if (input.equals("bad input")) {
            throw new IllegalArgumentException("bad input");
        }
        return input;
    }

    @Override
    public Object gather(Task<Script, Object> caller, List<Object> results) {
        return results;
    }

    @Override
    public Object finish(Task<Script, Object> task, Object value) throws Exception {
        return task.data().check().finish(task, value);
    }

    @Override
    public boolean isTransient(Throwable failure) {
        return failure instanceof IOException;
    }

    @Override
    public boolean mayFallBack(Throwable failure) {
        return !(failure instanceof SecurityException);
    }

    @Override
    public void abandon(Task<Script, Object> task, Object handle) {
        abandoned.add(handle);
    }
}
