/** An in-memory DuckDB that runs one query at a time per caller and can reach nothing else. Internal. */
@NullMarked
package io.qdag.duckdb.database;

import org.jspecify.annotations.NullMarked;
