/**
 * jq functions over Apache DataSketches images. {@code SketchFunctions} names them, {@code Images} turns text into
 * checked bytes, and each family has a class for its operations.
 */
@NullMarked
package io.qdag.sketches;

import org.jspecify.annotations.NullMarked;
