package io.qdag.services.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.core.Engine;
import io.qdag.gateway.Gateway;
import io.qdag.services.ServerProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A gateway in a process of its own, with default settings and a 512 MB heap. */
class ManyInFlightIT {
    private static final int REQUESTS = 2000;
    private static final int PORT = 8080;
    private static final String TRACEPARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    @Test
    void twoThousandRequestsOfOneCallerWaitOnOneSourceAtOnceAndAllSucceed(@TempDir Path project) throws Exception {
        var arrived = new CountDownLatch(REQUESTS);
        try (var broker = new SlowBroker(() -> {
                    arrived.countDown();
                    // No query is answered until all are at the source, so a cap or a pool on the way fails the test.
                    arrived.await();
                    Thread.sleep(Duration.ofSeconds(1));
                    return true;
                });
                var http = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build()) {
            Files.writeString(project.resolve("qdag.yaml"), """
                    sources: {olap: {type: pinot, url: "%s"}}
                    server: {apiKeys: [{key: a-key, principal: {id: app, tenant: a}, allow: "*"}]}
                    """.formatted(broker.url()));
            var gateway = new ServerProcess(
                    "gateway",
                    _ -> List.of(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx512m",
                            "-XX:+UseSerialGC",
                            "-XX:+ExitOnOutOfMemoryError",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Main.class.getName(),
                            project.toString()));
            try {
                gateway.await(
                        "the gateway",
                        () -> Files.readString(gateway.folder().resolve("log")).contains("Serving"));

                var replies = IntStream.range(0, REQUESTS)
                        .mapToObj(number -> http.sendAsync(request(number), HttpResponse.BodyHandlers.ofString()))
                        .toList();

                // An early reply is a refusal, and the rest would wait for its query in vain.
                assertThat(CompletableFuture.anyOf(replies.toArray(CompletableFuture[]::new))
                                .get())
                        .isInstanceOfSatisfying(
                                HttpResponse.class,
                                first -> assertThat(first.body().toString()).contains(SlowBroker.LARGE_ID));
                assertThat(replies.stream().map(CompletableFuture::join))
                        .hasSize(REQUESTS)
                        .allMatch(reply ->
                                reply.statusCode() == 200 && reply.body().contains(SlowBroker.LARGE_ID));
                assertThat(broker.traceparents).containsExactly(TRACEPARENT);
            } finally {
                gateway.stop("KILL");
            }
        }
    }

    private static HttpRequest request(int number) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + "/v1/graphs/Query/execute"))
                .headers("Authorization", "Bearer a-key", "traceparent", TRACEPARENT)
                .POST(HttpRequest.BodyPublishers.ofString("{\"n\": " + number + "}"))
                .build();
    }

    /** The gateway's process. */
    public static final class Main {
        private Main() {}

        public static void main(String[] arguments) {
            Engine engine = Engine.builder()
                    .project(Path.of(arguments[0]))
                    .graph(SlowBroker.GRAPH)
                    .build();
            System.out.println(
                    "Serving at " + Gateway.serving(engine).port(PORT).start().url());
        }
    }
}
