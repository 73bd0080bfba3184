/** Runs graphs with mocks, tables and injected failures in place of their sources, and judges the outcome. */
@NullMarked
package io.qdag.testkit.run;

import org.jspecify.annotations.NullMarked;
