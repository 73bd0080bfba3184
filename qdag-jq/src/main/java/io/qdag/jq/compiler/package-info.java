/** From a syntax tree to filters: names are resolved here, once. */
@NullMarked
package io.qdag.jq.compiler;

import org.jspecify.annotations.NullMarked;
