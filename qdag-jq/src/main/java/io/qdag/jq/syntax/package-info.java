/** From text to a syntax tree: the lexer, the parser and the tree. */
@NullMarked
package io.qdag.jq.syntax;

import org.jspecify.annotations.NullMarked;
