/**
 * The {@code jdbc} source: pooled, read-only, cancellable queries. What differs between engines is in {@code vendor}.
 */
@NullMarked
package io.qdag.jdbc;

import org.jspecify.annotations.NullMarked;
