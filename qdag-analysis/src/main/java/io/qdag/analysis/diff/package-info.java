/**
 * Which numbers an edit changes. The same test cases run through two versions of the graphs, and what no case can
 * show is reported as not judged, never as unchanged. This package needs qdag-testkit on the class path.
 */
@NullMarked
package io.qdag.analysis.diff;

import org.jspecify.annotations.NullMarked;
