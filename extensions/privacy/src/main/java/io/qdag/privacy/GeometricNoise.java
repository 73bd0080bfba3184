package io.qdag.privacy;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Integer noise whose chance of being n is proportional to exp(-|n| / scale). It is sampled with integers alone, by
 * the method of Canonne, Kamath and Steinke (2020), since rounding in floating point shows through in the result.
 *
 * <p>The scale is {@code numerator / denominator}, in lowest terms.
 */
record GeometricNoise(BigInteger numerator, BigInteger denominator) {
    static GeometricNoise of(BigInteger sensitivity, BigDecimal epsilon) {
        int places = Math.max(0, epsilon.scale());
        BigInteger above = sensitivity.multiply(BigInteger.TEN.pow(places));
        BigInteger below = epsilon.movePointRight(places).toBigIntegerExact();
        BigInteger common = above.gcd(below);
        return new GeometricNoise(above.divide(common), below.divide(common));
    }

    BigInteger sample(Bits bits) {
        while (true) {
            // A geometric variable of scale `numerator` is its remainder and its quotient, which are independent.
            BigInteger remainder = bits.below(numerator);
            if (!withChanceExpMinus(remainder, numerator, bits)) {
                continue;
            }
            BigInteger fine = remainder;
            while (withChanceExpMinus(BigInteger.ONE, BigInteger.ONE, bits)) {
                fine = fine.add(numerator);
            }
            BigInteger size = fine.divide(denominator);
            boolean negative = bits.next();
            // Zero has two signs, and would otherwise come twice as often as it should.
            if (!negative || size.signum() != 0) {
                return negative ? size.negate() : size;
            }
        }
    }

    /** A value that any of so many samples reaches with a chance of at most {@code delta}. It depends on no data. */
    BigInteger rarelyReached(double delta, long samples) {
        double scale = numerator.doubleValue() / denominator.doubleValue();
        // With p = exp(-1 / scale), one sample is at least t with the chance p^t / (1 + p).
        double least = scale
                * (StrictMath.log((double) samples)
                        - StrictMath.log(delta)
                        - StrictMath.log1p(StrictMath.exp(-1 / scale)));
        return BigDecimal.valueOf(Math.max(1, Math.ceil(least * (1 + 1e-9)))).toBigInteger();
    }

    /** True with the chance exp(-above / below), for a fraction of at most 1: its series, one term for each coin. */
    private static boolean withChanceExpMinus(BigInteger above, BigInteger below, Bits bits) {
        long term = 1;
        while (bits.below(below.multiply(BigInteger.valueOf(term))).compareTo(above) < 0) {
            term++;
        }
        return term % 2 == 1;
    }

    @Override
    public String toString() {
        return numerator + "/" + denominator;
    }
}
