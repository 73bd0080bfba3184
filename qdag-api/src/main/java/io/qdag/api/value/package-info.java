/**
 * The values that nodes yield. They are Jackson trees, shared between nodes and between runs, so nothing may change one
 * that it did not build.
 */
@NullMarked
package io.qdag.api.value;

import org.jspecify.annotations.NullMarked;
