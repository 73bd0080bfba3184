package io.qdag.analysis.profile;

import io.qdag.analysis.structure.Written;
import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.NodeDefinition;
import io.qdag.core.graph.Uses;
import io.qdag.core.run.PlannedNode;
import io.qdag.core.run.RunObserver;
import io.qdag.core.run.SourceExchange;
import io.qdag.dag.Event;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns one run's events into samples. A node that fails or is cancelled gives none. */
final class ProfilingObserver implements RunObserver {
    private final ProfileRecorder.Tallies tallies;
    /** By path, the nodes that have more to their time than a start and an end. */
    private final Map<String, Progress> open = new ConcurrentHashMap<>();

    private @Nullable Event<PlannedNode, JsonNode> first;

    /** A node's thread writes its requests here before it hands its result to the run's thread, which reads them. */
    private static final class Progress {
        long ownMicros = -1;
        long queuedMicros;
        int sent;
        int hits;
        boolean fellBack;

        @Nullable
        String branch;
    }

    ProfilingObserver(ProfileRecorder.Tallies tallies) {
        this.tallies = tallies;
    }

    @Override
    public void onSourceCall(SourceExchange exchange) {
        Progress progress = progress(exchange.path());
        progress.queuedMicros += micros(exchange.queued());
        if (exchange.cache() == SourceExchange.CacheUse.HIT) {
            progress.hits++;
        } else {
            progress.sent++;
        }
    }

    @Override
    public void onNode(Event<PlannedNode, JsonNode> event) {
        if (first == null) {
            first = event;
        }
        switch (event.kind()) {
            case FOLLOWED, CALLED, FELL_BACK -> {
                Progress progress = progress(event.path());
                progress.ownMicros = micros(event.elapsed());
                progress.fellBack = event.kind() == Event.Kind.FELL_BACK;
                progress.branch =
                        event.kind() == Event.Kind.FOLLOWED ? event.other().orElse(null) : null;
            }
            case FINISHED -> finished(event, first);
            case STARTED, SUSPENDED, RESUMED, RETRIED, FAILED, CANCELLED -> {}
        }
    }

    private void finished(Event<PlannedNode, JsonNode> event, Event<PlannedNode, JsonNode> start) {
        NodeDefinition node = event.data().definition();
        Tally tally = tallies.nodes().get(node);
        if (tally == null) {
            return;
        }
        // Most nodes only compute, and are measured without their paths ever being built.
        Uses uses = node.uses();
        boolean plain = uses.sources().isEmpty()
                && uses.branches().isEmpty()
                && uses.callees().isEmpty()
                && node.fallback() == null;
        Progress progress = plain ? null : open.remove(event.path());
        tally.add(progress == null ? Tally.Sample.worked(micros(event.elapsed())) : sample(event, progress));

        GraphDefinition graph = event.data().graph();
        // A stretch that starts by resuming has not seen the whole run.
        if (graph.target().equals(node.name())
                && start.kind() == Event.Kind.STARTED
                && event.path().equals(node.name())) {
            Objects.requireNonNull(tallies.runs().get(graph.name()))
                    .add(Tally.Sample.worked(micros(Duration.between(start.time(), event.time()))));
        }
    }

    private static Tally.Sample sample(Event<PlannedNode, JsonNode> end, Progress progress) {
        long own = (progress.ownMicros < 0 ? micros(end.elapsed()) : progress.ownMicros) - progress.queuedMicros;
        if (progress.fellBack) {
            return new Tally.Sample(Tally.Outcome.FELL_BACK, own, progress.sent, null, -1);
        }
        NodeDefinition node = end.data().definition();
        boolean fansOut = !node.uses().callees().isEmpty()
                && Written.field(node, "forEach").isPresent();
        return new Tally.Sample(
                progress.hits > 0 && progress.sent == 0 ? Tally.Outcome.CACHED : Tally.Outcome.WORKED,
                own,
                progress.sent,
                progress.branch,
                fansOut ? end.value().orElseThrow().size() : -1);
    }

    private Progress progress(String path) {
        return open.computeIfAbsent(path, _ -> new Progress());
    }

    private static long micros(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration);
    }
}
