/** The interface that every node type is built on, the built-in ones too: compile once, then answer with data. */
@NullMarked
package io.qdag.api.node;

import org.jspecify.annotations.NullMarked;
