package io.qdag.core.run;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.Step;
import io.qdag.api.source.JobSource;
import io.qdag.api.source.Reply;
import io.qdag.api.source.Request;
import io.qdag.api.source.SourceCall;
import io.qdag.api.value.Json;
import io.qdag.core.cache.ReplyCache;
import io.qdag.core.config.CachePolicy;
import io.qdag.core.config.ConfiguredSource;
import io.qdag.core.run.SourceExchange.CacheUse;
import io.qdag.dag.RunClock;
import io.qdag.dag.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Takes a request that may become a job to its stand-in, the cache or the source. Observers hear of it once, when it
 * ends. Runs do not share a job as they share a call, since each may have to cancel it.
 */
final class JobCalls {
    private final SourceCalls calls;
    private final @Nullable ReplyCache cache;
    private final RunClock clock;
    private final Task<PlannedNode, JsonNode> task;
    private final RunContext context;
    private final Inputs inputs;
    private final String name;

    JobCalls(
            SourceCalls calls,
            @Nullable ReplyCache cache,
            RunClock clock,
            Task<PlannedNode, JsonNode> task,
            RunContext context,
            Inputs inputs,
            String name) {
        this.calls = calls;
        this.cache = cache;
        this.clock = clock;
        this.task = task;
        this.context = context;
        this.inputs = inputs;
        this.name = name;
    }

    Step start(Request request) throws InterruptedException {
        Instant start = clock.instant();
        StandIns standIns = context.options().standIns();
        Optional<Reply> standIn =
                standIns == null ? Optional.empty() : standIns.reply(task.data(), task.path(), name, request, terms());
        if (standIn.isPresent()) {
            report(request, start, CacheUse.NONE, standIn.get());
            return complete(standIn.get());
        }
        JobSource<Request> jobs = jobSource();
        if (jobs == null || !jobs.runsAsJob(request)) {
            return complete(calls.send(task, context, inputs.budget(), name, request));
        }
        Optional<JsonNode> kept = context.options().refreshesCache()
                ? Optional.empty()
                : cacheEntry(request).flatMap(ReplyCache.Entry::find);
        if (kept.isPresent()) {
            report(request, start, CacheUse.HIT, Reply.complete(kept.get()));
            return new Step.Complete(kept.get());
        }
        inputs.commit();
        return advance(request, start, () -> jobs.submit(inputs.jobId(), request, terms()));
    }

    Step resume(Request request, JsonNode handle) throws InterruptedException {
        JobSource<Request> jobs = jobSource();
        if (jobs == null) {
            throw new QdagException(ErrorCode.NOT_RESUMABLE, "The source '" + name + "' no longer runs jobs.");
        }
        Instant start = Instant.parse(handle.required("started").stringValue());
        return advance(request, start, () -> jobs.poll(inputs.jobId(), handle.required("job"), request, terms()));
    }

    // It takes no permit: a source that is full must not keep a job running.
    void cancel(Optional<JsonNode> handle) throws InterruptedException {
        JobSource<Request> jobs = jobSource();
        if (jobs != null) {
            jobs.cancel(inputs.jobId(), handle.map(known -> known.required("job")), terms());
        }
    }

    private Step advance(Request request, Instant start, ConfiguredSource.Call<JobSource.Progress> call)
            throws InterruptedException {
        Optional<ReplyCache.Entry> entry = cacheEntry(request);
        CacheUse use = entry.isPresent() ? CacheUse.MISS : CacheUse.NONE;
        JobSource.Progress progress;
        try {
            progress = calls.source(name).withPermit(context.principal(), call);
        } catch (RuntimeException | InterruptedException failure) {
            report(request, start, use, null);
            throw failure;
        }
        return switch (progress) {
            case JobSource.Progress.Running running ->
                new Step.Suspend(
                        Json.object().put("started", start.toString()).set("job", running.handle()),
                        running.lookAgainAfter());
            case JobSource.Progress.Done done -> {
                entry.ifPresent(place -> place.keep(done.value()));
                report(request, start, use, Reply.complete(done.value()));
                yield new Step.Complete(done.value());
            }
        };
    }

    private Step complete(Reply reply) {
        if (reply.incompleteness() != null) {
            task.note(reply.incompleteness());
        }
        return new Step.Complete(reply.value());
    }

    private Optional<ReplyCache.Entry> cacheEntry(Request request) {
        CachePolicy policy = SourceCalls.policyFor(task, context, request);
        return policy == null || cache == null
                ? Optional.empty()
                : Optional.of(cache.entry(calls.source(name), request, policy, context.principal()));
    }

    @SuppressWarnings("unchecked") // A node sends only what the sources that serve its type take.
    private @Nullable JobSource<Request> jobSource() {
        return calls.source(name).source() instanceof JobSource<?> jobs ? (JobSource<Request>) jobs : null;
    }

    private SourceCall terms() {
        return new SourceCall(task.remaining().orElse(JobStopper.TIME_ALLOWED), inputs.budget(), context.principal());
    }

    private void report(Request request, Instant start, CacheUse use, @Nullable Reply reply) {
        var exchange = new SourceExchange(
                task.data(),
                task.path(),
                name,
                request,
                start,
                Duration.between(start, clock.instant()),
                Duration.ZERO,
                use,
                reply);
        context.options().observers().forEach(observer -> observer.onSourceCall(exchange));
    }
}
