/** Who depends on a graph or a table. */
@NullMarked
package io.qdag.analysis.impact;

import org.jspecify.annotations.NullMarked;
