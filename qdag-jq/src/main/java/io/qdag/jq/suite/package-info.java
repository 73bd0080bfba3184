/** Runs files in jq's test format. */
@NullMarked
package io.qdag.jq.suite;

import org.jspecify.annotations.NullMarked;
