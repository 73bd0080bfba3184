package io.qdag.benchmarks.evaluator;

import com.linkedin.parseq.Engine;
import com.linkedin.parseq.EngineBuilder;
import com.linkedin.parseq.Task;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/**
 * ParSeq in the fastest set-up that we found: tasks run on the caller's thread, traces keep no relationships, and the
 * queue is the default one, undrained.
 */
final class ParSeq implements AutoCloseable {
    private final ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor();
    private final Engine engine = new EngineBuilder()
            .setTaskExecutor(Runnable::run)
            .setTimerScheduler(timers)
            .setEngineProperty(Engine.MAX_RELATIONSHIPS_PER_TRACE, 0)
            .setEngineProperty(Engine.DRAIN_SERIAL_EXECUTOR_QUEUE, false)
            .build();

    int evaluate(Task<Integer> plan) {
        engine.run(plan, "plan");
        return plan.get();
    }

    @Override
    public void close() {
        engine.shutdown();
        timers.shutdown();
    }
}
