/** {@code qdag.yaml}: sources, limits, cache policies, and the sections that other modules read. */
@NullMarked
package io.qdag.core.config;

import org.jspecify.annotations.NullMarked;
