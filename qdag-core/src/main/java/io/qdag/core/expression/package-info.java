/** Expressions: YAML macros expanded to jq, compiled, with every offset mapped back to its place in the file. */
@NullMarked
package io.qdag.core.expression;

import org.jspecify.annotations.NullMarked;
