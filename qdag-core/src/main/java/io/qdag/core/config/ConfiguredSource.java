package io.qdag.core.config;

import io.qdag.api.error.QdagException;
import io.qdag.api.source.Reply;
import io.qdag.api.source.Request;
import io.qdag.api.source.Source;
import io.qdag.api.source.SourceCall;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** A source under its name, with its cap on calls in flight. */
public final class ConfiguredSource {
    private final String name;
    private final Source<?> source;
    private final Semaphore permits;

    ConfiguredSource(String name, Source<?> source, int concurrency) {
        this.name = name;
        this.source = source;
        this.permits = new Semaphore(concurrency, true);
    }

    public String name() {
        return name;
    }

    public Source<?> source() {
        return source;
    }

    /**
     * Waits for a permit, then sends. A request that may write is never reported as worth another try.
     *
     * @param terms asked for after the wait, so that the source is told the time that is really left
     */
    public Reply send(Request request, Supplier<SourceCall> terms) throws InterruptedException {
        permits.acquire();
        try {
            return send(source, request, terms.get());
        } catch (QdagException failure) {
            throw request.isRepeatable() ? failure : failure.withTransient(false);
        } finally {
            permits.release();
        }
    }

    private static <R extends Request> Reply send(Source<R> source, Request request, SourceCall call)
            throws InterruptedException {
        return source.send(source.requestType().cast(request), call);
    }
}
