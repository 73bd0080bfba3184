/** The {@code JOIN} node: a hash join of tables on columns of the same names. */
@NullMarked
package io.qdag.core.node.join;

import org.jspecify.annotations.NullMarked;
