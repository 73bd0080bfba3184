package io.qdag.privacy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What a node promises, and the noise that follows from it.
 *
 * @param unit the column of the person; null if the rows are aggregates already
 * @param delta present if groups are thresholded
 */
record Parameters(
        List<String> keys,
        List<Aggregate> aggregates,
        @Nullable String unit,
        long maxGroups,
        long maxValue,
        BigDecimal epsilon,
        OptionalDouble delta) {

    GeometricNoise valueNoise() {
        return noise(maxValue);
    }

    GeometricNoise sizeNoise() {
        return noise(sizeOfOne());
    }

    /** The noisy size that a group of one person reaches, in any of their groups, with a chance of at most delta. */
    BigInteger threshold() {
        return BigInteger.valueOf(sizeOfOne()).add(sizeNoise().rarelyReached(delta.orElseThrow(), maxGroups));
    }

    /** A group's size is its number of people or, where those are unknown, its first aggregate. */
    private long sizeOfOne() {
        return unit == null ? maxValue : 1;
    }

    private GeometricNoise noise(long mostInOneGroup) {
        int shares = Math.max(1, aggregates.size() + (delta.isPresent() ? 1 : 0));
        return GeometricNoise.of(
                BigInteger.valueOf(maxGroups)
                        .multiply(BigInteger.valueOf(mostInOneGroup))
                        .multiply(BigInteger.valueOf(shares)),
                epsilon);
    }
}
