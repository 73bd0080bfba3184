package io.qdag.core.run;

import io.qdag.api.RunRequest;
import io.qdag.api.RunResult;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.core.config.Configuration;
import io.qdag.core.config.Limits;
import io.qdag.core.graph.GraphDefinition;
import io.qdag.dag.Evaluator;
import io.qdag.dag.Outcome;
import io.qdag.dag.Run;
import io.qdag.dag.RunClock;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import tools.jackson.databind.JsonNode;

/** Admits requests, drives their runs, and turns outcomes into results and errors. */
public final class Runner implements AutoCloseable {
    /** More than the cores: a worker may be waiting for a native engine's own threads, or serving a long query. */
    private static final int WORKERS = Math.max(16, 4 * Runtime.getRuntime().availableProcessors());

    private final Configuration configuration;
    private final RunClock clock;
    private final Evaluator evaluator;
    private final Semaphore room;
    private final Set<Run<PlannedNode, JsonNode>> live = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    public Runner(Configuration configuration, RunClock clock) {
        this.configuration = configuration;
        this.clock = clock;
        this.evaluator = Evaluator.builder()
                .clock(clock)
                .workers(WORKERS)
                .maximumNodes(configuration.limits().nodes())
                .build();
        this.room = new Semaphore(configuration.limits().concurrentRuns());
    }

    public RunResult run(Plans plans, RunRequest request) {
        GraphDefinition graph = plans.graphs().get(request.graph());
        if (graph.internal()) {
            throw new QdagException(
                    ErrorCode.INTERNAL_GRAPH,
                    "The graph " + graph.name() + " is internal: only other graphs and tests may run it.");
        }
        Limits limits = configuration.limits();
        JsonNode input = graph.input()
                .admit(Copier.ofInput(request.input(), limits.inputBytes()), graph.name(), ErrorCode.INVALID_INPUT);
        JsonNode principal = Copier.ofInput(request.principal(), limits.inputBytes());
        if (!room.tryAcquire()) {
            throw new QdagException(
                            ErrorCode.OVERLOADED, "There are already " + limits.concurrentRuns() + " runs in flight.")
                    .withHint("Try again shortly, or raise limits.concurrentRuns in qdag.yaml.");
        }
        try (var memory = new RunMemory(limits.memory())) {
            var context = new RunContext(
                    configuration, principal, request.now() != null ? request.now() : clock.instant(), memory);
            return result(
                    drive(evaluator.start(plans.get(graph.name()), new NodeVisitor(plans, context), input)), memory);
        } finally {
            room.release();
        }
    }

    @Override
    public void close() {
        closed = true;
        live.forEach(Run::cancel);
        evaluator.close();
    }

    private Outcome<JsonNode> drive(Run<PlannedNode, JsonNode> run) {
        live.add(run);
        try {
            // After the run is listed, so that either this or close() sees the other.
            if (closed) {
                throw new IllegalStateException("The engine is closed.");
            }
            return run.driveToEnd();
        } finally {
            live.remove(run);
        }
    }

    private static RunResult result(Outcome<JsonNode> outcome, RunMemory memory) {
        return switch (outcome) {
            case Outcome.Finished<JsonNode> finished ->
                new RunResult(Copier.ofResult(finished.value(), memory), degraded(finished));
            case Outcome.Failed<JsonNode> failed ->
                throw Failures.explain(failed.cause())
                        .withNode(failed.path())
                        .at(((PlannedNode) failed.data()).definition().span());
            case Outcome.Cancelled<JsonNode> _, Outcome.Suspended<JsonNode> _ -> throw Failures.cancelled();
        };
    }

    private static Map<String, String> degraded(Outcome.Finished<JsonNode> finished) {
        if (finished.fallbacks().isEmpty() && finished.notes().isEmpty()) {
            return Map.of();
        }
        var reasons = new TreeMap<String, String>();
        finished.notes().forEach(note -> reasons.put(note.path(), note.text()));
        finished.fallbacks()
                .forEach(fallback -> reasons.put(
                        fallback.path(),
                        "Its onError stood in. "
                                + Failures.explain(fallback.cause()).summary()));
        return Collections.unmodifiableMap(reasons);
    }
}
