/** Files to trees that know their positions, and trees to settings checked against a declared shape. */
@NullMarked
package io.qdag.core.yaml;

import org.jspecify.annotations.NullMarked;
