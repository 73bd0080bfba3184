/** Holds a run to the graphs, and the sources, that it began with. */
@NullMarked
package io.qdag.runs.pin;

import org.jspecify.annotations.NullMarked;
