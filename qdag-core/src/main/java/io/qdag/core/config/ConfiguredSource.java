package io.qdag.core.config;

import io.qdag.api.definition.Setting;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.node.Workload;
import io.qdag.api.source.Reply;
import io.qdag.api.source.Request;
import io.qdag.api.source.Source;
import io.qdag.api.source.SourceCall;
import io.qdag.api.value.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A source under its name, with its cap on calls in flight. */
public final class ConfiguredSource {
    /** Well under the default of concurrent runs, so that the waiters for one stuck source leave room for others. */
    private static final int DEFAULT_QUEUE = 4096;

    private final String name;
    private final Source<?> source;
    private final JsonNode settings;
    private final int concurrency;
    private final FairPermits permits;

    private ConfiguredSource(String name, Source<?> source, JsonNode settings, int concurrency, int queue) {
        this.name = name;
        this.source = source;
        this.settings = settings;
        this.concurrency = concurrency;
        this.permits = new FairPermits(concurrency, queue);
    }

    static ConfiguredSource of(String name, Source<?> source, Setting settings, Path folder) {
        ObjectNode described = ((ObjectNode) settings.json()).without(List.of("concurrency", "queue"));
        // The same relative path is another file in another project.
        if (source.workload() == Workload.NATIVE) {
            described.put("folder", folder.toAbsolutePath().normalize().toString());
        }
        return new ConfiguredSource(
                name, source, described, (int) settings.get("concurrency").count(source.defaultConcurrency()), (int)
                        settings.get("queue").count(DEFAULT_QUEUE));
    }

    static ConfiguredSource ofCode(String name, Source<?> source) {
        return new ConfiguredSource(name, source, Json.nullValue(), source.defaultConcurrency(), DEFAULT_QUEUE);
    }

    public String name() {
        return name;
    }

    public Source<?> source() {
        return source;
    }

    /** The most calls in flight. */
    public int concurrency() {
        return concurrency;
    }

    /**
     * What the source is pointed at, secrets included, so to be hashed and never shown; null if it was made in code.
     */
    public JsonNode settings() {
        return settings;
    }

    /**
     * Waits for a permit, then sends. A request that may write is never reported as worth another try.
     *
     * @param terms asked for after the wait, so that the source is told the time that is really left
     */
    public Reply send(Request request, Supplier<SourceCall> terms) throws InterruptedException {
        acquire(() -> terms.get().principal());
        try {
            return send(source, request, terms.get());
        } catch (QdagException failure) {
            throw request.isRepeatable() ? failure : failure.withTransient(false);
        } finally {
            permits.release();
        }
    }

    /** A call to the source other than {@link #send}, such as a look at a job. */
    public interface Call<T> {
        T make() throws InterruptedException;
    }

    /** Waits for a permit, then makes a call. */
    public <T> T withPermit(JsonNode principal, Call<T> call) throws InterruptedException {
        acquire(() -> principal);
        try {
            return call.make();
        } finally {
            permits.release();
        }
    }

    /** The calls that are waiting for a permit. */
    public int waiting() {
        return permits.waiting();
    }

    private void acquire(Supplier<JsonNode> principal) throws InterruptedException {
        if (!permits.acquire(() -> partyOf(principal.get()))) {
            throw new QdagException(ErrorCode.OVERLOADED, "Too many calls are waiting for the source '" + name + "'.")
                    .withHint("Try again shortly.")
                    .withTransient(true);
        }
    }

    /** Tenants take turns, and so do callers that have none. */
    private static JsonNode partyOf(JsonNode principal) {
        return principal.hasNonNull("tenant") ? principal.get("tenant") : principal.path("id");
    }

    private static <R extends Request> Reply send(Source<R> source, Request request, SourceCall call)
            throws InterruptedException {
        return source.send(source.requestType().cast(request), call);
    }
}
