package io.qdag.benchmarks.headcount;

import io.qdag.api.value.Json;
import io.qdag.benchmarks.headcount.Headcount.Country;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The peer's way to a Pinot broker: the HTTP client that QDAG uses, set up alike, and the usual checks of a reply. */
final class HandWrittenClient implements HandWritten.Members {
    private final URI endpoint;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(2))
            .executor(Thread::startVirtualThread)
            .build();

    HandWrittenClient(URI broker) {
        endpoint = broker.resolve("/query/sql");
    }

    @Override
    public List<Country> query(String sql) throws IOException, InterruptedException {
        HttpResponse<byte[]> response = client.send(
                HttpRequest.newBuilder(endpoint)
                        .timeout(Duration.ofSeconds(60))
                        .header("Content-Type", "application/json")
                        .POST(BodyPublishers.ofByteArray(
                                Json.mapper().writeValueAsBytes(Json.object().put("sql", sql))))
                        .build(),
                BodyHandlers.ofByteArray());
        JsonNode reply = Json.mapper().readTree(response.body());
        if (response.statusCode() != 200
                || !reply.path("exceptions").isEmpty()
                || reply.path("numGroupsLimitReached").asBoolean(false)
                || reply.path("numServersResponded").asInt()
                        < reply.path("numServersQueried").asInt()) {
            throw new IOException("Pinot did not give a whole answer: " + reply);
        }
        var countries = new ArrayList<Country>();
        for (JsonNode row : reply.path("resultTable").path("rows")) {
            countries.add(new Country(row.get(0).stringValue(), row.get(1).longValue()));
        }
        return countries;
    }
}
