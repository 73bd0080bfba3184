package io.qdag.console;

import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import io.qdag.gateway.Gateway;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A gateway with the console, on loopback, with an admin's key and one that allows {@code Public*}. */
final class Served implements AutoCloseable {
    static final String ADMIN = "the-admin-key-0123456789abcdef";
    static final String READER = "the-reader-key-0123456789abcdef";

    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    final Engine engine;
    private final Gateway gateway;

    Served(Path folder, String settings, String... graphs) throws IOException {
        Files.writeString(folder.resolve("qdag.yaml"), settings + """

                server:
                  apiKeys:
                    - {key: %s, principal: {id: root}, admin: true}
                    - {key: %s, principal: {id: reader}, allow: ["Public*"]}
                """.formatted(ADMIN, READER));
        Path graphFolder = Files.createDirectories(folder.resolve("graphs"));
        for (int index = 0; index < graphs.length; index++) {
            Files.writeString(graphFolder.resolve(index + ".yaml"), graphs[index]);
        }
        engine = Engine.builder().project(folder).build();
        gateway = Gateway.serving(engine)
                .port(0)
                .runningRoutes(WebConsole.of(engine))
                .start();
    }

    HttpResponse<String> get(String path, String key) throws Exception {
        return CLIENT.send(request(path, key).build(), HttpResponse.BodyHandlers.ofString());
    }

    JsonNode json(String path, String key) throws Exception {
        return Json.mapper().readTree(get(path, key).body());
    }

    /** Sends a body, as an admin, to a path or a whole address. */
    HttpResponse<String> post(String path, String body) throws Exception {
        return CLIENT.send(
                request(URI.create(path).getPath(), ADMIN)
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** The reply's lines can be read as they come. Closing them hangs up. */
    HttpResponse<Stream<String>> watch(String graph, String input, String key) throws Exception {
        return CLIENT.send(
                request("/v1/graphs/" + graph + "/watch", key)
                        .POST(HttpRequest.BodyPublishers.ofString(input))
                        .build(),
                HttpResponse.BodyHandlers.ofLines());
    }

    /** All that an admin is told of a run, later reports over earlier ones. */
    JsonNode watchToEnd(String graph, String input) throws Exception {
        ObjectNode all = Json.object();
        watch(graph, input, ADMIN)
                .body()
                .forEach(line -> all.setAll((ObjectNode) Json.mapper().readTree(line)));
        return all;
    }

    private HttpRequest.Builder request(String path, String key) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(gateway.url() + path)).header("Content-Type", "application/json");
        return key.isEmpty() ? request : request.header("Authorization", "Bearer " + key);
    }

    @Override
    public void close() {
        gateway.close();
        engine.close();
    }
}
