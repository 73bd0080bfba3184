/** JSON Schemas for editors, made from the definitions that the loader itself checks files against. */
@NullMarked
package io.qdag.analysis.schema;

import org.jspecify.annotations.NullMarked;
