package io.qdag.core.run;

import io.qdag.dag.Delivery;
import io.qdag.dag.Run;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Takes callbacks and hints to the runs that sleep in this process's memory. */
public final class Switchboard implements Callbacks, Jobs.Addresses {
    private final Map<String, Line> lines = new ConcurrentHashMap<>();
    private final Supplier<Optional<String>> defaultBaseUrl;
    private volatile @Nullable String baseUrl;
    private @Nullable CallbackTokens tokens;

    private record Line(Jobs jobs, Run<PlannedNode, JsonNode> run) {}

    Switchboard(Supplier<Optional<String>> defaultBaseUrl) {
        this.defaultBaseUrl = defaultBaseUrl;
    }

    /** Where callbacks arrive, if that is known. */
    public @Nullable String baseUrl() {
        if (baseUrl == null) {
            defaultBaseUrl.get().ifPresent(this::listenAt);
        }
        return baseUrl;
    }

    @Override
    public void listenAt(String baseUrl) {
        this.baseUrl = baseUrl;
    }

    @Override
    public String of(CallbackTokens.Addressee addressee) {
        return Jobs.address(baseUrl(), tokens().write(addressee));
    }

    @Override
    public boolean deliver(String token, JsonNode body) {
        Optional<CallbackTokens.Addressee> addressee = tokens().read(token);
        addressee.ifPresent(node -> {
            Line line = lines.get(node.run());
            if (line != null) {
                line.run().deliver(new Delivery<>(node.path(), node.attempt(), Jobs.CALLBACK, body));
            }
        });
        return addressee.isPresent();
    }

    @Override
    public void hint(String jobId) {
        Jobs.runOf(jobId)
                .map(lines::get)
                .ifPresent(line -> line.jobs().hint(jobId, Jobs.newRunId()).ifPresent(line.run()::deliver));
    }

    void connect(Jobs jobs, Run<PlannedNode, JsonNode> run) {
        lines.put(jobs.runId(), new Line(jobs, run));
    }

    void disconnect(Jobs jobs) {
        lines.remove(jobs.runId());
    }

    private synchronized CallbackTokens tokens() {
        if (tokens == null) {
            tokens = new CallbackTokens(Jobs.newRunId() + Jobs.newRunId());
        }
        return tokens;
    }
}
