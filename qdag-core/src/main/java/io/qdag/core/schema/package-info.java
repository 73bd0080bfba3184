/** JSON Schemas of inputs and outputs, with QDAG's rule that an input may hold only the keys that are listed. */
@NullMarked
package io.qdag.core.schema;

import org.jspecify.annotations.NullMarked;
