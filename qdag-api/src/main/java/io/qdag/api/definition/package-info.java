/**
 * What a node or source may say in YAML. A type declares its fields once; the loader checks files against that, with
 * positions, before the type sees them.
 */
@NullMarked
package io.qdag.api.definition;

import org.jspecify.annotations.NullMarked;
