/** The {@code DUCKDB} node: SQL over other nodes' values, which become temporary tables of one connection. */
@NullMarked
package io.qdag.duckdb.node;

import org.jspecify.annotations.NullMarked;
