package io.qdag.pinot.broker;

import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** One source's connections. Redirects are not followed, so its headers reach only the configured brokers. */
final class Transport implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration CLOSING_GRACE = Duration.ofMillis(500);
    private static final Duration STALL_CHECK = Duration.ofMillis(100);
    private static final Pattern BROKER_QUERY_ID = Pattern.compile("-?\\d+");

    private final String source;
    private final Map<String, String> headers;
    private final long mostBytes;
    private final Set<Body> reading = ConcurrentHashMap.newKeySet();
    private final ExecutorService cancellations = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .executor(Thread::startVirtualThread)
            .build();

    Transport(String source, Map<String, String> headers, long mostBytes) {
        this.source = source;
        this.headers = headers;
        this.mostBytes = mostBytes;
        Thread.ofVirtual().name("qdag-pinot-stalls").start(this::stopStalledReplies);
    }

    Response post(String broker, JsonNode body, Query query) throws IOException, InterruptedException {
        HttpRequest.Builder request = request(broker + "/query/sql")
                .setHeader("Content-Type", "application/json; charset=utf-8")
                .POST(BodyPublishers.ofByteArray(Json.mapper().writeValueAsBytes(body)));
        query.context().forEach(request::setHeader);
        return send(broker, request, query.deadline(), query.budget());
    }

    /** Asks a broker to stop a query, without waiting. If it cannot, the query still ends at its timeout. */
    void cancel(String broker, String queryId) {
        if (!cancellations.isShutdown()) {
            var _ = cancellations.submit(() -> cancelNow(broker, queryId));
        }
    }

    @Override
    public void close() {
        cancellations.shutdown();
        try {
            cancellations.awaitTermination(CLOSING_GRACE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        client.shutdownNow();
    }

    private boolean cancelNow(String broker, String queryId) throws IOException, InterruptedException {
        var deadline = Deadline.after(CANCEL_TIMEOUT);
        if (delete(broker, queryId + "?client=true", deadline)) {
            return true;
        }
        // Older brokers cancel only by their own ids, which they list with each query's text.
        try (Response running = send(broker, request(broker + "/queries"), deadline, Budget.UNLIMITED)) {
            for (var query : Json.mapper().readTree(running.body()).properties()) {
                if (query.getValue().asString("").contains(queryId)
                        && BROKER_QUERY_ID.matcher(query.getKey()).matches()) {
                    return delete(broker, query.getKey(), deadline);
                }
            }
        }
        return false;
    }

    private boolean delete(String broker, String query, Deadline deadline) throws IOException, InterruptedException {
        try (Response response =
                send(broker, request(broker + "/query/" + query).DELETE(), deadline, Budget.UNLIMITED)) {
            return response.status() == 200;
        }
    }

    private HttpRequest.Builder request(String url) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url));
        headers.forEach(request::header);
        return request;
    }

    private Response send(String broker, HttpRequest.Builder request, Deadline deadline, Budget budget)
            throws IOException, InterruptedException {
        var body = new Body(source, mostBytes, deadline, budget);
        reading.add(body);
        try {
            var http = client.send(
                    request.timeout(Duration.ofMillis(deadline.millisLeft())).build(), _ -> body);
            return new Response(broker, http.statusCode(), http.body(), budget);
        } catch (IOException | InterruptedException | RuntimeException failure) {
            body.abandon();
            if (failure instanceof IOException) {
                body.throwIfRefused();
            }
            throw failure;
        } finally {
            reading.remove(body);
        }
    }

    /** The client's own timeout ends with the headers. A timer for each reply would wake a thread for each. */
    private void stopStalledReplies() {
        try {
            while (!client.awaitTermination(STALL_CHECK)) {
                reading.forEach(Body::stopIfLate);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
