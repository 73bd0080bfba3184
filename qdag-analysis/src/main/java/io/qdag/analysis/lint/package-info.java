/** Warnings about graphs that load, but probably do not say what their authors meant. One rule a file. */
@NullMarked
package io.qdag.analysis.lint;

import org.jspecify.annotations.NullMarked;
