package io.qdag.gateway.observe;

import io.qdag.api.error.QdagException;
import io.qdag.api.runs.RunState;
import io.qdag.core.durable.DurableRuns;
import io.qdag.core.run.RunObserver;

/** Measures what durable runs do outside any request. Their caller's label is not stored, so they share one. */
public record StoredRunMetrics(Metrics metrics) implements DurableRuns.Monitor {
    @Override
    public RunObserver observerOfTurn(String graph) {
        return new RunMetrics(metrics, graph, "stored");
    }

    @Override
    public void ended(RunState state) {
        QdagException error = state.error();
        metrics.storedRuns
                .of(state.graph(), error != null ? error.code().name() : Telemetry.outcome(state.resultOrThrow()))
                .inc();
    }
}
