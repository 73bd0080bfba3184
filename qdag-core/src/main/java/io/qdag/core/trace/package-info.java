/** What happened to each node in one run. A trace holds SQL and values, so it is for authors and operators. */
@NullMarked
package io.qdag.core.trace;

import org.jspecify.annotations.NullMarked;
