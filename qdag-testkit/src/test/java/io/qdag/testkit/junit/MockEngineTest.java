package io.qdag.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qdag.api.GraphRunner;
import io.qdag.api.RunRequest;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MockEngineTest {
    private static final String GRAPH = """
            name: G
            nodes:
              found: {type: PINOT, source: olap, sql: "SELECT k FROM t WHERE k > 1 ORDER BY k", onError: none}
              none: {type: LITERAL, value: []}
            target: found
            """;

    @RegisterExtension
    static final MockEngine qdag = MockEngine.of(Engine.builder().graph(GRAPH), "olap");

    @Test
    void itIsAGraphRunnerForTheCodeUnderTest() throws Exception {
        GraphRunner runner = qdag.table("t", "[{k: 1}, {k: 2}]");

        assertThat(runner.run("G", Map.of()).path("data")).isEqualTo(Json.parse("[{\"k\": 2}]"));
        assertThat(runner.submit(RunRequest.of("G")).get().isDegraded()).isFalse();
    }

    @Test
    void aDegradedRunThrowsAsTheRealEngineWould() {
        qdag.failure("found", "down");

        assertThatThrownBy(() -> qdag.run("G", Map.of()))
                .isInstanceOf(QdagException.class)
                .hasMessageContaining("DEGRADED");
        qdag.assertRun("G", "{}").returns("[]").isDegradedAt("found");
    }

    @Test
    void eachAssertionCanFail() {
        RunAssert run = qdag.mock("found", "[{k: 2}, {k: 3.001}]").assertRun("G", "{}");

        assertThatThrownBy(() -> run.returns("[{k: 3}, {k: 2}]")).hasMessageContaining("The result differs");
        assertThatThrownBy(() -> run.skips("found")).hasMessageContaining("should have been skipped");
        assertThatThrownBy(() -> run.failsWith(ErrorCode.TIMEOUT)).hasMessageContaining("succeeded");
        assertThatThrownBy(() -> run.sends("found", "k > 2")).hasMessageContaining("does not hold");
        assertThatThrownBy(() -> run.hasNode("none", "[]")).hasMessageContaining("did not run");
        assertThatThrownBy(() -> run.isDegradedAt("found")).hasMessageContaining("should have fallen back");
        run.inAnyOrder().within(0.01).returns("[{k: 3}, {k: 2}]").skips("none").isDegradedAt();
    }

    @Test
    void mocksLastForOneTestAndASwallowedFaultStillFailsIt() {
        var context = (org.junit.jupiter.api.extension.ExtensionContext) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {org.junit.jupiter.api.extension.ExtensionContext.class},
                (_, _, _) -> Optional.empty());
        try (MockEngine own = MockEngine.of(Engine.builder().graph(GRAPH), "olap")) {
            own.mock("found", "[]").afterEach(context);
            own.submit(RunRequest.of("G")).exceptionally(_ -> null).join();

            assertThatThrownBy(() -> own.afterEach(context)).hasMessageContaining("'found' uses a source");
        }
    }
}
