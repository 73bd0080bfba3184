/** The shared registry: published versions of graphs, and the releases that they make up. */
@NullMarked
package io.qdag.runs.registry;

import org.jspecify.annotations.NullMarked;
