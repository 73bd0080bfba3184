package io.qdag.gateway.observe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class BoundsTest {
    @Test
    void overlappingCallsAreOneWait() {
        var waits = new Waits();
        waits.add(50, 60);
        waits.add(0, 30);
        waits.add(10, 20);
        waits.add(25, 40);

        assertThat(waits.total()).isEqualTo(50);
    }

    @Test
    void seriesPastTheBoundAreCountedTogether() throws IOException {
        var metrics = new Metrics();
        for (int index = 0; index < Series.MOST + 500; index++) {
            metrics.runs
                    .of("G" + index, metrics.callerLabel("caller" + index), "ok")
                    .inc();
        }

        var text = new ByteArrayOutputStream();
        metrics.writeTo(text);
        assertThat(text.toString(StandardCharsets.UTF_8).lines().filter(line -> line.startsWith("qdag_runs_total")))
                .hasSize(Series.MOST + 1)
                .contains(
                        "qdag_runs_total{caller=\"other\",graph=\"other\",outcome=\"other\"} 500.0",
                        "qdag_runs_total{caller=\"other\",graph=\"G200\",outcome=\"ok\"} 1.0");
    }
}
