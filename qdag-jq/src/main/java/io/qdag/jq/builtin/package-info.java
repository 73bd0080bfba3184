/**
 * The builtins, one class for each subject. Each class lists its signatures and builds a filter in a switch, so that a
 * cold JVM links only the functions that a program calls.
 */
@NullMarked
package io.qdag.jq.builtin;

import org.jspecify.annotations.NullMarked;
