package io.qdag.gateway.route;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.node.JobHints;
import io.qdag.core.Engine;
import io.qdag.core.config.ConfiguredSource;
import io.qdag.core.run.CallbackTokens;
import io.qdag.gateway.http.Access;
import io.qdag.gateway.http.Exchange;
import io.qdag.gateway.http.Router;
import io.qdag.gateway.http.Routes;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** News of outside jobs: a callback under its token, or a hint on a source's channel. */
public final class CallbackRoutes implements Routes {
    private final Engine engine;
    private final URI publicUrl;
    private final Map<String, List<JobHints>> channels;

    public CallbackRoutes(Engine engine, URI publicUrl) {
        this.engine = engine;
        this.publicUrl = publicUrl;
        this.channels = engine.language().configuration().sources().values().stream()
                .map(ConfiguredSource::source)
                .filter(JobHints.class::isInstance)
                .map(JobHints.class::cast)
                .collect(Collectors.groupingBy(JobHints::hintChannel));
    }

    @Override
    public void addTo(Router router) {
        router.post(CallbackTokens.PATH + "{token}", Access.OPEN, this::receive);
    }

    private void receive(Exchange exchange) {
        String token = exchange.parameter("token");
        List<JobHints> readers = channels.get(token);
        if (readers != null) {
            hint(exchange, token, readers);
        } else if (!engine.callbacks().deliver(token, exchange.body())) {
            throw new QdagException(ErrorCode.NOT_FOUND, "There is no such callback.");
        }
        exchange.send(204);
    }

    private void hint(Exchange exchange, String channel, List<JobHints> readers) {
        JsonNode body = exchange.body();
        String address = publicUrl + CallbackTokens.PATH + channel;
        List<List<String>> named = readers.stream()
                .flatMap(reader -> reader.readHint(exchange.header("Authorization"), address, body).stream())
                .toList();
        if (named.isEmpty()) {
            throw new QdagException(
                    ErrorCode.UNAUTHENTICATED, "The message is not from a service that a source trusts.");
        }
        named.stream().flatMap(List::stream).distinct().forEach(engine.callbacks()::hint);
    }
}
