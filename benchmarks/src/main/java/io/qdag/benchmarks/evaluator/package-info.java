/** The evaluator alone, beside LinkedIn's ParSeq. */
@NullMarked
package io.qdag.benchmarks.evaluator;

import org.jspecify.annotations.NullMarked;
