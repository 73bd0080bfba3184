/** Runs: compiled graphs handed to the evaluator, with each run's budgets, claims and errors. */
@NullMarked
package io.qdag.core.run;

import org.jspecify.annotations.NullMarked;
