/** Other engines' SQL, made to give the same rows on DuckDB. Internal. */
@NullMarked
package io.qdag.duckdb.standin;

import org.jspecify.annotations.NullMarked;
