/**
 * Measurements that have no peer. Each class with a {@code main} is run by {@code benchmarks/experiment}, and prints a
 * table.
 */
@NullMarked
package io.qdag.benchmarks.experiment;

import org.jspecify.annotations.NullMarked;
