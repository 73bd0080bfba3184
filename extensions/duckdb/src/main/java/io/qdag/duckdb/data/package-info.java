/** Tables from files and rows. Every value is seen before a column gets its type, and a doubt is an error. Internal. */
@NullMarked
package io.qdag.duckdb.data;

import org.jspecify.annotations.NullMarked;
