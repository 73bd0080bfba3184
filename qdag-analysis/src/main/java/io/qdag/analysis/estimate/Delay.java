package io.qdag.analysis.estimate;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.core.yaml.Quantities;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** How long a node's own work takes. */
@FunctionalInterface
public interface Delay {
    Delay NONE = _ -> 0;

    double drawMicros(RandomGenerator random);

    /** Reads {@code 10ms}, which never varies, or {@code 10ms..80ms}, a log-normal's median and 99th percentile. */
    static Delay parse(String text) {
        List<Double> ends = Stream.of(text.split("\\.\\.", -1))
                .map(end -> Quantities.duration(end.strip())
                        .map(time -> (double) time.toNanos() / 1000)
                        .orElse(-1.0))
                .toList();
        double median = ends.getFirst();
        if (ends.size() == 1 && median >= 0) {
            return _ -> median;
        } else if (ends.size() != 2 || median <= 0 || ends.getLast() < median) {
            throw new QdagException(ErrorCode.INVALID_INPUT, "'" + text + "' is not a latency.")
                    .withHint(
                            "Write a time with its unit, such as 10ms, or a median and a larger P99, such as 10ms..80ms.");
        }
        double deviationsToP99 = 2.3263478740;
        double sigma = Math.log(ends.getLast() / median) / deviationsToP99;
        return random -> median * Math.exp(sigma * random.nextGaussian());
    }
}
