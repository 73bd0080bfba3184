package io.qdag.jq;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Walks over a syntax tree recurse, and a generated sum of thousands of terms is a tree as deep as it is long. */
final class DeepStack {
    private static final long BYTES = 64L << 20;

    private DeepStack() {}

    /** Runs pure work here, and again on a large stack if this one overflows. The large one may overflow too. */
    static <T> T call(Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError shallow) {
            try {
                return CompletableFuture.supplyAsync(
                                work,
                                task -> Thread.ofPlatform()
                                        .daemon()
                                        .stackSize(BYTES)
                                        .start(task))
                        .join();
            } catch (CompletionException failure) {
                if (failure.getCause() instanceof Error error) {
                    throw error;
                }
                throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
            }
        }
    }
}
