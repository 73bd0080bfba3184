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
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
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
    private final Semaphore permits;
    private final int queue;
    private final AtomicInteger waiting = new AtomicInteger();

    private ConfiguredSource(String name, Source<?> source, JsonNode settings, int concurrency, int queue) {
        this.name = name;
        this.source = source;
        this.settings = settings;
        this.permits = new Semaphore(concurrency, true);
        this.queue = queue;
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

    /** What the source is pointed at, secrets included, so to be hashed and never shown; null if it was made in code. */
    public JsonNode settings() {
        return settings;
    }

    /**
     * Waits for a permit, then sends. A request that may write is never reported as worth another try.
     *
     * @param terms asked for after the wait, so that the source is told the time that is really left
     */
    public Reply send(Request request, Supplier<SourceCall> terms) throws InterruptedException {
        acquire();
        try {
            return send(source, request, terms.get());
        } catch (QdagException failure) {
            throw request.isRepeatable() ? failure : failure.withTransient(false);
        } finally {
            permits.release();
        }
    }

    private void acquire() throws InterruptedException {
        // With a time, even none, this does not jump the queue.
        if (permits.tryAcquire(0, TimeUnit.NANOSECONDS)) {
            return;
        }
        try {
            if (waiting.incrementAndGet() > queue) {
                throw new QdagException(
                                ErrorCode.OVERLOADED, "Too many calls are waiting for the source '" + name + "'.")
                        .withHint("Try again shortly.")
                        .withTransient(true);
            }
            permits.acquire();
        } finally {
            waiting.decrementAndGet();
        }
    }

    private static <R extends Request> Reply send(Source<R> source, Request request, SourceCall call)
            throws InterruptedException {
        return source.send(source.requestType().cast(request), call);
    }
}
