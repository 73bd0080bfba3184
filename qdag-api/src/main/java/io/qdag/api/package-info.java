/** Running a graph: one interface for the embedded engine, a remote gateway and tests. */
@NullMarked
package io.qdag.api;

import org.jspecify.annotations.NullMarked;
