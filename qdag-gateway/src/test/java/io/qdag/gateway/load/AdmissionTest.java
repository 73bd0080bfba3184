package io.qdag.gateway.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.qdag.api.definition.Setting;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import io.qdag.core.yaml.Problems;
import io.qdag.gateway.access.Caller;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private final Admission admission = new Admission(noSettings(), 100, 1000, () -> false);

    @Test
    void largeBodiesOfOneTenantLeaveMemoryForAnother() {
        Runnable first = admission.reserve(caller("a"), 5000);

        assertThat(refusal("a")).isEqualTo(ErrorCode.TOO_MANY_REQUESTS);
        var _ = admission.reserve(caller("b"), 500);
        assertThat(refusal("c")).isEqualTo(ErrorCode.OVERLOADED);
        first.run();
        assertThat(admission.reserve(caller("c"), 500)).isNotNull();
    }

    @Test
    void aGatewayThatIsShortOfCpuTakesABurstButNotItsFullLimit() {
        var shortOfCpu = new AtomicBoolean(true);
        var gateway = new Admission(noSettings(), 10_000, 1000, shortOfCpu::get);
        IntStream.range(0, 2500).forEach(_ -> gateway.admit(Caller.LOCAL, "Graph"));

        assertThat(catchThrowableOfType(QdagException.class, () -> gateway.admit(Caller.LOCAL, "Graph"))
                        .code())
                .isEqualTo(ErrorCode.OVERLOADED);
        shortOfCpu.set(false);
        IntStream.range(0, 7500).forEach(_ -> gateway.admit(Caller.LOCAL, "Graph"));
        assertThat(gateway.inFlight()).isEqualTo(10_000);
    }

    @Test
    void aTenantThatHasStrainedTheCpuLeavesRoomForAnother() {
        var gateway = new Admission(noSettings(), 10_000, 1000, () -> true);
        IntStream.range(0, 2499).forEach(index -> gateway.admit(caller("greedy"), "Graph" + index % 2));
        var _ = gateway.admit(caller("modest"), "Graph");

        assertThat(catchThrowableOfType(QdagException.class, () -> gateway.admit(caller("greedy"), "Graph"))
                        .code())
                .isEqualTo(ErrorCode.OVERLOADED);
        assertThat(gateway.admit(caller("modest"), "Graph")).isNotNull();
    }

    private ErrorCode refusal(String tenant) {
        return catchThrowableOfType(QdagException.class, () -> admission.reserve(caller(tenant), 1))
                .code();
    }

    private static Caller caller(String tenant) {
        return new Caller(new Caller.Identity("test", tenant, "app"), "app", Json.object(), List.of(), false, false);
    }

    private static Setting noSettings() {
        try (Engine engine = Engine.builder().build()) {
            return engine.language().configuration().section("server", new Problems());
        }
    }
}
