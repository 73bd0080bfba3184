/** The {@code qdag} command: one class a subcommand. Results go to standard output, and all else to standard error. */
@NullMarked
package io.qdag.cli;

import org.jspecify.annotations.NullMarked;
