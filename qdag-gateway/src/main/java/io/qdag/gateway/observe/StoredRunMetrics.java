package io.qdag.gateway.observe;

import io.qdag.analysis.profile.ProfileRecorder;
import io.qdag.api.error.QdagException;
import io.qdag.api.runs.RunState;
import io.qdag.core.durable.DurableRuns;
import io.qdag.core.run.RunObserver;
import java.time.Instant;
import java.util.List;

/** Measures what durable runs do outside any request. Their caller's label is not stored, so they share one. */
public record StoredRunMetrics(Metrics metrics, ProfileRecorder profile) implements DurableRuns.Monitor {
    @Override
    public List<RunObserver> observersOfTurn(String graph, Instant began) {
        return List.of(new RunMetrics(metrics, graph, "stored"), profile.observerOfTurn(began));
    }

    @Override
    public void ended(RunState state) {
        QdagException error = state.error();
        metrics.storedRuns
                .of(state.graph(), error != null ? error.code().name() : Telemetry.outcome(state.resultOrThrow()))
                .inc();
    }
}
