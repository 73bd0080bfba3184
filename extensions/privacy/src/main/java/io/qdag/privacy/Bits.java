package io.qdag.privacy;

import java.math.BigInteger;

/** Fair, independent bits. */
@FunctionalInterface
interface Bits {
    boolean next();

    /** Each number from 0 up to the bound, without it, is equally likely. */
    default BigInteger below(BigInteger bound) {
        int length = bound.subtract(BigInteger.ONE).bitLength();
        while (true) {
            byte[] bytes = new byte[Math.ceilDiv(length, Byte.SIZE)];
            for (int bit = 0; bit < length; bit++) {
                if (next()) {
                    bytes[bytes.length - 1 - bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
                }
            }
            var candidate = new BigInteger(1, bytes);
            if (candidate.compareTo(bound) < 0) {
                return candidate;
            }
        }
    }
}
