/**
 * A generic graph and its demand-driven evaluator, whose runs can sleep as data and wake in another process.
 *
 * <p>Build a {@link io.qdag.dag.Graph}, say what its nodes do in a {@link io.qdag.dag.Visitor}, ask an {@link
 * io.qdag.dag.Evaluator} for a {@link io.qdag.dag.Run}, and drive that to an {@link io.qdag.dag.Outcome}. Throughout,
 * {@code N} is the data on a node and {@code V} is the type of values, inputs, handles and payloads, which are never
 * null and must not change once handed over. To read the implementation, start with {@code Evaluation}.
 */
@NullMarked
package io.qdag.dag;

import org.jspecify.annotations.NullMarked;
