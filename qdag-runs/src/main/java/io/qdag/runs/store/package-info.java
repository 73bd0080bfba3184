/** The database: its connections, its schema, and each change to a run as one atomic exchange. */
@NullMarked
package io.qdag.runs.store;

import org.jspecify.annotations.NullMarked;
