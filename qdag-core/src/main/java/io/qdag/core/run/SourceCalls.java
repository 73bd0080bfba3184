package io.qdag.core.run;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.node.Inputs;
import io.qdag.api.source.Reply;
import io.qdag.api.source.Request;
import io.qdag.api.source.SourceCall;
import io.qdag.api.value.Budget;
import io.qdag.core.cache.ReplyCache;
import io.qdag.core.config.CachePolicy;
import io.qdag.core.config.Configuration;
import io.qdag.core.config.ConfiguredSource;
import io.qdag.core.config.Limits;
import io.qdag.core.run.SourceExchange.CacheUse;
import io.qdag.dag.RunClock;
import io.qdag.dag.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Takes a node's request to its stand-in, the cache or the source, and tells the run's observers. */
final class SourceCalls {
    /**
     * A shared call is stopped when its last waiter leaves; the source is told a time that later waiters can use too.
     */
    private static final Duration LEAST_SHARED_TIMEOUT = Duration.ofSeconds(60);

    private final Configuration configuration;
    private final @Nullable ReplyCache cache;
    private final RunClock clock;

    /** The budget of a call that answers to no single run. */
    private record SharedBudget(RunMemory memory, int rowLimit) implements Budget {
        @Override
        public void checkpoint() {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException();
            }
        }

        @Override
        public void charge(long bytes) {
            memory.adjust(bytes);
        }
    }

    SourceCalls(Configuration configuration, @Nullable ReplyCache cache, RunClock clock) {
        this.configuration = configuration;
        this.cache = cache;
        this.clock = clock;
    }

    Reply send(Task<PlannedNode, JsonNode> task, RunContext context, Budget budget, String name, Request request)
            throws InterruptedException {
        List<RunObserver> observers = context.options().observers();
        Instant start = observers.isEmpty() ? Instant.EPOCH : clock.instant();
        var headers = new HashMap<String, String>(0);
        observers.forEach(observer -> headers.putAll(observer.headersFor(task.path())));
        // Every graph has a timeout, so only the stopping of a job is under no limit of the run's.
        Supplier<SourceCall> terms = () ->
                new SourceCall(task.remaining().orElse(JobStopper.TIME_ALLOWED), budget, context.principal(), headers);
        // A source asks for its terms once it has a permit, which is when the wait for one is over.
        var admitted = new AtomicReference<>(start);
        Runnable onPermit = observers.isEmpty() ? () -> {} : () -> admitted.set(clock.instant());
        Reply reply = null;
        CacheUse use = CacheUse.NONE;
        try {
            StandIns standIns = context.options().standIns();
            reply = standIns == null
                    ? null
                    : standIns.reply(task.data(), task.path(), name, request, terms.get())
                            .orElse(null);
            if (reply != null) {
                return reply;
            }
            ConfiguredSource source = source(name);
            CachePolicy policy = policyFor(task, context, request);
            if (policy == null || cache == null) {
                reply = source.send(request, () -> {
                    onPermit.run();
                    return terms.get();
                });
                return reply;
            }
            use = CacheUse.MISS;
            SourceCall first = terms.get();
            ReplyCache.Answer answer = cache.get(
                    source,
                    request,
                    policy,
                    context.principal(),
                    context.options().refreshesCache(),
                    () -> sendShared(source, request, first, onPermit));
            use = answer.hit() ? CacheUse.HIT : CacheUse.MISS;
            reply = answer.reply();
            return reply;
        } finally {
            if (!observers.isEmpty()) {
                var exchange = new SourceExchange(
                        task.data(),
                        task.path(),
                        name,
                        request,
                        start,
                        Duration.between(start, clock.instant()),
                        Duration.between(start, admitted.get()),
                        use,
                        reply);
                observers.forEach(observer -> observer.onSourceCall(exchange));
            }
        }
    }

    JobCalls jobs(Task<PlannedNode, JsonNode> task, RunContext context, Inputs inputs, String name) {
        return new JobCalls(this, cache, clock, task, context, inputs, name);
    }

    /** How a request's reply may be cached, if at all. */
    static @Nullable CachePolicy policyFor(Task<PlannedNode, JsonNode> task, RunContext context, Request request) {
        return request.isRepeatable() ? task.data().definition().caching().policyFor(context.principal()) : null;
    }

    ConfiguredSource source(String name) {
        ConfiguredSource source = configuration.sources().get(name);
        if (source == null) {
            throw new QdagException(
                    ErrorCode.UNKNOWN_SOURCE,
                    "The source '" + name + "' was not set up, since it lacks an environment variable.");
        }
        return source;
    }

    private Reply sendShared(ConfiguredSource source, Request request, SourceCall first, Runnable onPermit)
            throws InterruptedException {
        Limits limits = configuration.limits();
        try (var memory = new RunMemory(limits.memory())) {
            Duration timeout = Collections.max(List.of(first.timeout(), LEAST_SHARED_TIMEOUT));
            return source.send(request, () -> {
                onPermit.run();
                return new SourceCall(
                        timeout, new SharedBudget(memory, limits.rows()), first.principal(), first.headers());
            });
        }
    }
}
