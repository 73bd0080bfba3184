/** The {@code SQLITE} node: SQL over other nodes' values, in pooled in-memory databases that keep nothing. */
@NullMarked
package io.qdag.core.node.sqlite;

import org.jspecify.annotations.NullMarked;
