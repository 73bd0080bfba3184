/** Benchmarks beside real peers. To add one, write a JMH class and mark it {@link io.qdag.benchmarks.Comparison}. */
@NullMarked
package io.qdag.benchmarks;

import org.jspecify.annotations.NullMarked;
