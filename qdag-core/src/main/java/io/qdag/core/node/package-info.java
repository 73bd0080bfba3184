/** The built-in node types. They use the public node interface and nothing else of the engine. */
@NullMarked
package io.qdag.core.node;

import org.jspecify.annotations.NullMarked;
