/**
 * The {@code duckdb} source. Files and rows ({@code data}) are loaded into a database that is then locked
 * ({@code database}); the SQL of PINOT nodes is translated so that it gives Pinot's rows ({@code standin}).
 */
@NullMarked
package io.qdag.duckdb;

import org.jspecify.annotations.NullMarked;
