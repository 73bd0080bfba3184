/** Turns a real run into a test case. */
@NullMarked
package io.qdag.testkit.record;

import org.jspecify.annotations.NullMarked;
