/** Test files: their fields, their cases as data, and how to read, write and update them. */
@NullMarked
package io.qdag.testkit.file;

import org.jspecify.annotations.NullMarked;
