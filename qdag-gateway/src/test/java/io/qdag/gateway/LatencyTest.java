package io.qdag.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LatencyTest {
    @Test
    void adminsSeeTheProfileAndAnEstimateBesideWhatWasMeasured(@TempDir Path project) throws Exception {
        Path config = Files.writeString(project.resolve("qdag.yaml"), """
                server:
                  apiKeys:
                    - {key: key-of-the-admin-0123456789, principal: {id: admin}, admin: true}
                    - {key: key-of-the-caller-0123456789, principal: {id: caller}, allow: ["*"]}
                """);
        try (Engine engine = Engine.builder()
                        .config(config)
                        .graph("{name: G, target: out, nodes: {out: {type: JQ, jq: .}}}")
                        .build();
                HttpClient client = HttpClient.newHttpClient();
                Gateway gateway = Gateway.serving(engine).port(0).start()) {
            BiFunction<String, String, HttpResponse<String>> ask = (who, path) -> {
                HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(gateway.url() + path))
                        .header("Authorization", "Bearer key-of-the-" + who + "-0123456789");
                if (path.endsWith("execute")) {
                    request.header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofString("{\"secret\": \"hush\"}"));
                }
                return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                        .join();
            };
            assertThat(Json.parse(ask.apply("admin", "/v1/graphs/G/latency").body())
                            .get("measured")
                            .isNull())
                    .isTrue();
            assertThat(ask.apply("caller", "/v1/graphs/G/execute").statusCode()).isEqualTo(200);

            JsonNode latency =
                    Json.parse(ask.apply("admin", "/v1/graphs/G/latency").body());
            assertThat(latency.at("/measured/runs").asInt()).isOne();
            assertThat(latency.at("/estimate/nodes/0/node").asString()).isEqualTo("out");
            assertThat(ask.apply("admin", "/v1/profile").body())
                    .contains("workMicros")
                    .doesNotContain("hush", "caller");
            assertThat(ask.apply("caller", "/v1/profile").statusCode()).isEqualTo(403);
            assertThat(ask.apply("caller", "/v1/graphs/G/latency").statusCode()).isEqualTo(403);
            assertThat(ask.apply("admin", "/v1/graphs/H/latency").statusCode()).isEqualTo(404);
            assertThat(ask.apply("admin", "/v1/graphs/G/latency?rate=fast").statusCode())
                    .isEqualTo(400);
        }
    }
}
