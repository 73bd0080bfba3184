package io.qdag.core.cache;

import io.qdag.api.cache.SharedCache;
import io.qdag.api.node.Workload;
import io.qdag.api.source.Reply;
import io.qdag.api.source.Request;
import io.qdag.core.config.CachePolicy;
import io.qdag.core.config.ConfiguredSource;
import io.qdag.dag.RunClock;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Answers a request from the tiers, or from the one call that is in flight for it. That call has a thread of its own
 * and lives until its last waiter leaves, so one caller's timeout fails no other. Errors and incomplete replies are
 * handed to the waiters and never kept.
 */
public final class ReplyCache implements AutoCloseable {
    private final CacheKeys keys = new CacheKeys();
    private final Tiers tiers;
    /** Guarded by itself, as are the flights' counts. */
    private final Map<String, Flight> flights = new HashMap<>();

    /** The call to the source. It answers to no single run. */
    public interface Fetch {
        Reply fetch() throws InterruptedException;
    }

    /**
     * A reply.
     *
     * @param hit whether this request made no call of its own
     */
    public record Answer(Reply reply, boolean hit) {}

    private static final class Flight {
        final CompletableFuture<Answer> answer = new CompletableFuture<>();

        @Nullable
        Thread thread;

        int waiters;
    }

    public ReplyCache(long bytes, @Nullable SharedCache shared, RunClock clock) {
        tiers = new Tiers(bytes, shared, clock);
    }

    /**
     * Answers a request.
     *
     * @param refresh whether to ask the source whatever is kept, and keep its reply instead
     */
    public Answer get(
            ConfiguredSource source,
            Request request,
            CachePolicy policy,
            JsonNode principal,
            boolean refresh,
            Fetch fetch)
            throws InterruptedException {
        String key = keys.of(source, request, policy, principal);
        Optional<JsonNode> kept = refresh ? Optional.empty() : tiers.local(key);
        if (kept.isPresent()) {
            return new Answer(Reply.complete(kept.get()), true);
        }
        Flight flight;
        boolean joined;
        synchronized (flights) {
            Flight existing = refresh ? null : flights.get(key);
            joined = existing != null;
            flight = existing != null ? existing : new Flight();
            flight.waiters++;
            if (!joined) {
                flights.put(key, flight);
                Thread.Builder thread = source.source().workload() == Workload.NATIVE
                        ? Thread.ofPlatform().daemon()
                        : Thread.ofVirtual();
                flight.thread = thread.start(() -> fly(flight, key, policy, refresh, fetch));
            }
        }
        try {
            Answer answer = flight.answer.get();
            return joined ? new Answer(answer.reply(), true) : answer;
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw new IllegalStateException("A shared call failed.", failure);
        } finally {
            leave(flight, key);
        }
    }

    /** A request's place in the tiers, for a reply that does not come from one call. */
    public interface Entry {
        Optional<JsonNode> find();

        void keep(JsonNode reply);
    }

    public Entry entry(ConfiguredSource source, Request request, CachePolicy policy, JsonNode principal) {
        String key = keys.of(source, request, policy, principal);
        return new Entry() {
            @Override
            public Optional<JsonNode> find() {
                return tiers.local(key).or(() -> tiers.shared(key));
            }

            @Override
            public void keep(JsonNode reply) {
                tiers.put(key, reply, policy.timeToLive()).run();
            }
        };
    }

    @Override
    public void close() {
        tiers.close();
    }

    private void fly(Flight flight, String key, CachePolicy policy, boolean refresh, Fetch fetch) {
        try {
            // Here again: another flight may have landed since the caller looked.
            Optional<JsonNode> kept =
                    refresh ? Optional.empty() : tiers.local(key).or(() -> tiers.shared(key));
            Reply reply = kept.isPresent() ? Reply.complete(kept.get()) : fetch.fetch();
            Runnable share = () -> {};
            synchronized (flights) {
                // A flight that a refresh replaced has the older reply.
                if (flights.remove(key, flight) && kept.isEmpty() && reply.incompleteness() == null) {
                    share = tiers.put(key, reply.value(), policy.timeToLive());
                }
            }
            flight.answer.complete(new Answer(reply, kept.isPresent()));
            share.run();
        } catch (InterruptedException | RuntimeException | Error failure) {
            synchronized (flights) {
                flights.remove(key, flight);
            }
            flight.answer.completeExceptionally(failure);
        }
    }

    private void leave(Flight flight, String key) {
        synchronized (flights) {
            if (--flight.waiters == 0 && !flight.answer.isDone()) {
                flights.remove(key, flight);
                Objects.requireNonNull(flight.thread).interrupt();
            }
        }
    }
}
