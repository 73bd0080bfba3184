/** Shows what a run would do, without a source. */
@NullMarked
package io.qdag.testkit.explain;

import org.jspecify.annotations.NullMarked;
