/**
 * Sources: the stores and services that {@code qdag.yaml} names, and the only outside things that a graph can reach.
 */
@NullMarked
package io.qdag.api.source;

import org.jspecify.annotations.NullMarked;
