package io.qdag.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.qdag.api.GraphRunner;
import io.qdag.api.RunRequest;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import io.qdag.gateway.Gateway;
import io.qdag.testkit.junit.MockEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What code that takes a {@link GraphRunner} can rely on, whichever it is given. */
class RunnerContractTest {
    private static Path project;
    private static Engine engine;
    private static Gateway gateway;
    private static GatewayClient client;
    private static Engine throughGateway;
    private static MockEngine mock;

    @BeforeAll
    static void start(@TempDir Path developersFolder) throws IOException {
        project = Path.of("src/test/project");
        engine = Engine.builder().project(project).build();
        gateway = Gateway.serving(engine).port(0).start();
        client = GatewayClient.to(gateway.url()).credential("admin-key").build();
        Path withoutData = Files.writeString(
                developersFolder.resolve("qdag.yaml"), "sources: {shop: {type: duckdb, tables: {sales: '${UNSET}'}}}");
        throughGateway = Engine.builder()
                .project(project)
                .config(withoutData)
                .replaceSources(client.sources())
                .build();
        mock = MockEngine.ofProject(project)
                .table(
                        "sales",
                        "[{tenant: a, city: Zürich, amount: 10}, {tenant: a, city: \"L'Aquila\", amount: 5}, {tenant: é, city: Zürich, amount: 70}]");
    }

    @AfterAll
    static void stop() {
        mock.close();
        throughGateway.close();
        client.close();
        gateway.close();
        engine.close();
    }

    abstract static class Contract {
        abstract GraphRunner runner();

        @Test
        void itRunsAGraphOnItsInputForItsPrincipal() {
            assertThat(runner().execute(total("a", Map.of("city", "L'Aquila")))
                            .value()
                            .asInt())
                    .isEqualTo(5);
            assertThat(runner().execute(total("é", Map.of())).value().asInt()).isEqualTo(70);
        }

        @Test
        void itRunsAsAFutureToo() {
            assertThat(runner().submit(total("a", Map.of())).join().value().asInt())
                    .isEqualTo(10);
            assertThatThrownBy(runner().submit(total("a", Map.of("town", "x")))::join)
                    .hasCauseInstanceOf(QdagException.class);
        }

        @ParameterizedTest
        @ValueSource(
                strings = {"123456789012345678901234567890", "0.10", "null", "{\"result\":1,\"degraded\":{\"a\":\"b\"}}"
                })
        void valuesStayExact(String value) {
            assertThat(runner().run("Echo", Json.parse(value))).hasToString(value);
        }

        @Test
        void theTimeCanBeSet() {
            assertThat(runner().execute(RunRequest.of("Today").withNow(Instant.parse("2001-03-01T00:00:00Z")))
                            .value()
                            .asString())
                    .isEqualTo("2001-03-01T00:00:00Z");
        }

        @Test
        void aRefusalHasItsCode() {
            assertThat(failure(total("a", Map.of("town", "x"))).code()).isEqualTo(ErrorCode.INVALID_INPUT);
            assertThat(failure(RunRequest.of("Total")).code()).isEqualTo(ErrorCode.MISSING_CLAIM);
            assertThat(failure(RunRequest.of("Totel")).code()).isEqualTo(ErrorCode.UNKNOWN_GRAPH);
            assertThat(failure(RunRequest.of("Totel")).hint()).contains("Total");
        }

        @Test
        void aFailureNamesItsNodeAndSaysWhy() {
            QdagException failure = failure(total("a", Map.of("city", "Nowhere")));

            assertThat(List.of(failure.code(), failure.node(), failure.summary()))
                    .containsExactly(ErrorCode.ASSERTION_FAILED, "rows", "There are no sales there.");
        }

        @Test
        void aDegradedResultNeverPassesForAWholeOne() {
            GraphRunner runner = runner();

            assertThat(runner.execute(RunRequest.of("Resilient")).degraded()).containsOnlyKeys("unreliable");
            assertThat(catchThrowableOfType(QdagException.class, () -> runner.run("Resilient", Map.of()))
                            .code())
                    .isEqualTo(ErrorCode.DEGRADED);
        }

        private QdagException failure(RunRequest request) {
            return catchThrowableOfType(QdagException.class, () -> runner().execute(request));
        }

        private static RunRequest total(String tenant, Map<String, String> input) {
            return RunRequest.of("Total").withInput(input).withPrincipal(Map.of("tenant", tenant));
        }
    }

    @Nested
    class Local extends Contract {
        @Override
        GraphRunner runner() {
            return engine;
        }
    }

    @Nested
    class LocalThroughAGateway extends Contract {
        @Override
        GraphRunner runner() {
            return throughGateway;
        }
    }

    @Nested
    class Remote extends Contract {
        @Override
        GraphRunner runner() {
            return client;
        }
    }

    @Nested
    class Mock extends Contract {
        @Override
        GraphRunner runner() {
            return mock;
        }
    }
}
