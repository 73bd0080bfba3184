package io.qdag.benchmarks;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a JMH class that has two benchmarks, {@code ours} and {@code peer}, which do the same work; its set-up should
 * check that they agree. The ratio is the peer's cost over ours, as a geometric mean over the class's parameters.
 * {@link Ratios} chooses the forks and iterations, and the class its mode and threads.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Comparison {
    /** The name that {@code benchmarks/run} takes and prints. */
    String value();

    /** How long one iteration lasts in a quick run. A full run takes twice as long, and has more of them. */
    int iterationMillis() default 1000;
}
