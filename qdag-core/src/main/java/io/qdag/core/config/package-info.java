/** {@code qdag.yaml}: the sources and the limits. */
@NullMarked
package io.qdag.core.config;

import org.jspecify.annotations.NullMarked;
