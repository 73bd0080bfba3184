/** What a program compiles to: a tree of {@link io.qdag.jq.runtime.Filter}s, one class for each construct. */
@NullMarked
package io.qdag.jq.runtime;

import org.jspecify.annotations.NullMarked;
