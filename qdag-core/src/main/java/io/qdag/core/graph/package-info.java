/**
 * From YAML to checked graphs: nodes compiled by their types, dependencies inferred, calls resolved, cycles refused.
 */
@NullMarked
package io.qdag.core.graph;

import org.jspecify.annotations.NullMarked;
