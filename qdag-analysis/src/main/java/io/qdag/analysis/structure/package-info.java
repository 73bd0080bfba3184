/** Facts about a graph's shape that several analyses share. */
@NullMarked
package io.qdag.analysis.structure;

import org.jspecify.annotations.NullMarked;
