package io.qdag.benchmarks;

/** A comparison means nothing unless both sides give the same result. */
public final class Agreement {
    private Agreement() {}

    public static void require(Object ours, Object peers) {
        if (!ours.equals(peers)) {
            throw new IllegalStateException("The results differ. Ours: " + ours + ". The peer's: " + peers + ".");
        }
    }
}
