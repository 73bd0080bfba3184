/** Makes load on loopback, and runs the servers that take it. */
@NullMarked
package io.qdag.benchmarks.load;

import org.jspecify.annotations.NullMarked;
