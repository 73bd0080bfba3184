package io.qdag.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.qdag.api.value.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statistical tests. The secret is their seed, so each gives the same figures every time. */
class NoiseTest {
    private static final int SAMPLES = 20_000;
    private static final Parameters PARAMETERS = new Parameters(
            List.of("g"), List.of(new Aggregate("n", false, "n")), null, 1, 1, BigDecimal.ONE, OptionalDouble.empty());

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 0.3", "6, 2.5", "1, 3"})
    void noiseIsTwoSidedGeometric(int sensitivity, BigDecimal epsilon) {
        var noise = GeometricNoise.of(BigInteger.valueOf(sensitivity), epsilon);
        double p = Math.exp(-epsilon.doubleValue() / sensitivity);
        int edge = (int) (Math.log(20.0 / SAMPLES) / Math.log(p));
        Map<Integer, Long> seen = histogram(IntStream.of(answers(0, noise)).map(n -> Math.clamp(n, -edge, edge)));

        double chiSquare = 0;
        for (int n = -edge; n <= edge; n++) {
            double expected = SAMPLES * Math.pow(p, Math.abs(n)) / (1 + p) * (Math.abs(n) == edge ? 1 : 1 - p);
            chiSquare += Math.pow(seen.getOrDefault(n, 0L) - expected, 2) / expected;
        }
        int freedom = 2 * edge;
        assertThat(chiSquare).isLessThan(freedom + 4 * Math.sqrt(2.0 * freedom));
    }

    @Test
    void neighbouringInputsMakeEachAnswerLikelierByTheFactorEToTheEpsilon() {
        var noise = GeometricNoise.of(BigInteger.ONE, new BigDecimal("0.5"));
        Map<Integer, Long> without = histogram(IntStream.of(answers(100, noise)));
        Map<Integer, Long> with = histogram(IntStream.of(answers(101, noise)));

        for (int answer = 97; answer <= 104; answer++) {
            assertThat(Math.log((double) with.get(answer) / without.get(answer)))
                    .isCloseTo(answer > 100 ? 0.5 : -0.5, within(0.15));
        }
    }

    @Test
    void noiseIsIndependentBetweenGroupsAndBetweenTrueValues() {
        var noise = GeometricNoise.of(BigInteger.TEN, BigDecimal.ONE);
        int[] first = answers(0, noise);
        int[] nextGroup = IntStream.range(0, SAMPLES)
                .map(group -> first[(group + 1) % SAMPLES])
                .toArray();
        int[] otherValue =
                IntStream.of(answers(1, noise)).map(answer -> answer - 1).toArray();

        for (int[] second : List.of(nextGroup, otherValue)) {
            assertThat(product(first, second) / product(first, first)).isCloseTo(0, within(4 / Math.sqrt(SAMPLES)));
        }
    }

    @Test
    void theThresholdIsTheLeastThatKeepsDelta() {
        var noise = GeometricNoise.of(BigInteger.valueOf(3), BigDecimal.ONE);
        int bound = noise.rarelyReached(0.054, 3).intValue();
        int[] answers = answers(0, noise);

        assertThat(IntStream.of(answers).filter(n -> n >= bound).count()).isLessThan((long) (0.018 * SAMPLES));
        assertThat(IntStream.of(answers).filter(n -> n >= bound - 1).count()).isGreaterThan((long) (0.018 * SAMPLES));
    }

    private static int[] answers(int truth, GeometricNoise noise) {
        var release = new Release("a seed for the tests", Json.text("r"), PARAMETERS);
        return IntStream.range(0, SAMPLES)
                .map(group -> release.noisy(
                                BigInteger.valueOf(truth), noise, "n", new GroupKey(List.of(Json.number(group))))
                        .intValueExact())
                .toArray();
    }

    private static Map<Integer, Long> histogram(IntStream values) {
        return values.boxed().collect(Collectors.groupingBy(value -> value, Collectors.counting()));
    }

    private static double product(int[] first, int[] second) {
        return IntStream.range(0, SAMPLES)
                .mapToDouble(index -> (double) first[index] * second[index])
                .sum();
    }
}
