/** The three-node headcount methodology, as a graph and as hand-written Java, in process and over HTTP. */
@NullMarked
package io.qdag.benchmarks.headcount;

import org.jspecify.annotations.NullMarked;
