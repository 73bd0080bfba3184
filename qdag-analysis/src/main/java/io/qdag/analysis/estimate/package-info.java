/**
 * Predicts a graph's latency and load from what is known of its nodes. Percentiles cannot be added or maximised, so
 * whole runs are simulated under the evaluator's rules, each with its own draws.
 */
@NullMarked
package io.qdag.analysis.estimate;

import org.jspecify.annotations.NullMarked;
