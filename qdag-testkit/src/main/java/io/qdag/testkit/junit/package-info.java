/** Graphs in JUnit tests. This is the only package that needs JUnit. */
@NullMarked
package io.qdag.testkit.junit;

import org.jspecify.annotations.NullMarked;
