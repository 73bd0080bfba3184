package io.qdag.core;

import io.qdag.api.GraphRunner;
import io.qdag.api.RunRequest;
import io.qdag.api.RunResult;
import io.qdag.api.node.NodeType;
import io.qdag.core.graph.GraphSet;
import io.qdag.core.graph.Language;
import io.qdag.core.run.Plans;
import io.qdag.core.run.Runner;
import java.util.concurrent.CompletableFuture;

/**
 * Runs graphs in this process. Everything is compiled when it is built, so build one and share it; it is thread-safe.
 *
 * {@snippet :
 * try (var engine = Engine.builder().project(Path.of("examples")).build()) {
 *     JsonNode growth = engine.run("HeadcountGrowth", Map.of("continentCode", "eu"));
 * }
 * }
 */
public final class Engine implements GraphRunner {
    private final Language language;
    private final Plans plans;
    private final Runner runner;

    Engine(Language language, GraphSet graphs, Runner runner) {
        this.language = language;
        this.plans = new Plans(graphs);
        this.runner = runner;
    }

    public static EngineBuilder builder() {
        return new EngineBuilder();
    }

    /** The graphs as they were compiled, for tools. */
    public GraphSet graphs() {
        return plans.graphs();
    }

    @Override
    public RunResult execute(RunRequest request) {
        return runner.run(plans, request);
    }

    @Override
    public CompletableFuture<RunResult> submit(RunRequest request) {
        var result = new CompletableFuture<RunResult>();
        Thread thread = Thread.startVirtualThread(() -> {
            try {
                result.complete(execute(request));
            } catch (RuntimeException | Error failure) {
                result.completeExceptionally(failure);
            }
        });
        var _ = result.whenComplete((_, failure) -> {
            // Failed from outside, by cancel or orTimeout: nobody waits for the run any more.
            if (failure != null && !thread.equals(Thread.currentThread())) {
                thread.interrupt();
            }
        });
        return result;
    }

    /** Cancels the runs in flight and closes the sources. */
    @Override
    public void close() {
        runner.close();
        close(language);
    }

    static void close(Language language) {
        language.nodeTypes().values().forEach(NodeType::close);
        language.configuration().close();
    }
}
