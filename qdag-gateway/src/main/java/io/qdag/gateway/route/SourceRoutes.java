package io.qdag.gateway.route;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.error.Suggestions;
import io.qdag.api.node.Workload;
import io.qdag.api.source.Reply;
import io.qdag.api.source.SourceCall;
import io.qdag.api.sql.SqlDialect;
import io.qdag.api.sql.SqlQuery;
import io.qdag.api.sql.SqlSource;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import io.qdag.core.config.Configuration;
import io.qdag.core.config.ConfiguredSource;
import io.qdag.core.config.Limits;
import io.qdag.core.run.Failures;
import io.qdag.gateway.http.Access;
import io.qdag.gateway.http.Exchange;
import io.qdag.gateway.http.Router;
import io.qdag.gateway.http.Routes;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lends the gateway's SQL sources to an admin's own engine, which then needs neither their secrets nor their network.
 */
public final class SourceRoutes implements Routes {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    private final Configuration configuration;

    public SourceRoutes(Configuration configuration) {
        this.configuration = configuration;
    }

    @Override
    public void addTo(Router router) {
        router.get("/v1/sources", Access.ADMIN, this::list).post("/v1/sources/{name}/query", Access.ADMIN, this::query);
    }

    private void list(Exchange exchange) throws IOException {
        ObjectNode reply = Json.object();
        ArrayNode entries = reply.putArray("sources");
        configuration.sources().forEach((name, configured) -> {
            ObjectNode entry = entries.addObject().put("name", name);
            entry.set("nodeTypes", Json.of(new TreeSet<>(configured.source().nodeTypes())));
            if (configured.source() instanceof SqlSource sql) {
                entry.put("dialect", SqlDialect.idOf(sql.dialect()));
            }
        });
        exchange.send(200, reply);
    }

    private void query(Exchange exchange) throws IOException {
        String name = exchange.parameter("name");
        ConfiguredSource source = configuration.sources().get(name);
        if (source == null || !(source.source() instanceof SqlSource)) {
            throw new QdagException(
                            ErrorCode.NOT_FOUND, "There is no SQL source " + Json.preview(Json.text(name)) + ".")
                    .withHint(Suggestions.hint(name, configuration.sources().keySet()));
        }
        exchange.admit("source " + name);
        JsonNode body = exchange.body();
        SqlQuery query = QueryBody.read(body, source.source().nodeTypes());
        Duration timeout = Duration.ofMillis(Math.max(1, body.path("timeoutMs").asLong(DEFAULT_TIMEOUT.toMillis())));
        var call = new SourceCall(
                timeout,
                new QueryBudget(configuration.limits()),
                RunRequests.principal(exchange),
                Map.of("X-Request-Id", exchange.id()));
        Reply reply = exchange.unlessHungUp(() -> send(source, query, call));
        ObjectNode json = Json.object().set("value", reply.value());
        exchange.send(200, reply.incompleteness() == null ? json : json.put("incompleteness", reply.incompleteness()));
    }

    private static Reply send(ConfiguredSource source, SqlQuery query, SourceCall call) {
        var sending = new FutureTask<>(() -> source.send(query, () -> call));
        // A native call would hold a virtual thread's carrier.
        (source.source().workload() == Workload.NATIVE ? Thread.ofPlatform().daemon() : Thread.ofVirtual())
                .start(sending);
        try {
            return sending.get(call.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException failure) {
            throw Failures.explain(Objects.requireNonNullElse(failure.getCause(), failure));
        } catch (InterruptedException interrupted) {
            throw Failures.explain(interrupted);
        } catch (TimeoutException _) {
            throw new QdagException(ErrorCode.TIMEOUT, "Source '" + source.name() + "' did not answer in time.")
                    .withTransient(true);
        } finally {
            sending.cancel(true);
        }
    }

    /** A run's limits, for a query that belongs to no run here. */
    private static final class QueryBudget implements Budget {
        private final int rows;
        private long bytesLeft;

        QueryBudget(Limits limits) {
            rows = limits.rows();
            bytesLeft = Math.min(limits.memory(), Runtime.getRuntime().maxMemory() / 4);
        }

        @Override
        public void checkpoint() {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException();
            }
        }

        @Override
        public void charge(long bytes) {
            if (bytes > bytesLeft) {
                throw new QdagException(ErrorCode.TOO_MUCH_MEMORY, "The reply is too large for the gateway's memory.");
            }
            bytesLeft -= bytes;
        }

        @Override
        public int rowLimit() {
            return rows;
        }
    }
}
