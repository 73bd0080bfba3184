/** Values written as YAML, for test files and for messages. */
@NullMarked
package io.qdag.testkit.text;

import org.jspecify.annotations.NullMarked;
