package io.qdag.benchmarks.evaluator;

import com.linkedin.parseq.Engine;
import com.linkedin.parseq.EngineBuilder;
import com.linkedin.parseq.Task;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** ParSeq set up for speed: tasks run on the caller's thread, and traces keep no relationships. */
final class ParSeq implements AutoCloseable {
    private final ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor();
    private final Engine engine = new EngineBuilder()
            .setTaskExecutor(Runnable::run)
            .setTimerScheduler(timers)
            .setEngineProperty(Engine.MAX_RELATIONSHIPS_PER_TRACE, Integer.getInteger("rel", 0))
            .setEngineProperty(Engine.DRAIN_SERIAL_EXECUTOR_QUEUE, !Boolean.getBoolean("nodrain"))
            .setEngineProperty(
                    Engine.DEFAULT_TASK_QUEUE,
                    Boolean.getBoolean("fifo")
                            ? "com.linkedin.parseq.internal.FIFOPriorityQueue"
                            : "com.linkedin.parseq.internal.LIFOBiPriorityQueue")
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
