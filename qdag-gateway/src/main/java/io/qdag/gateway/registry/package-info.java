/** Keeps the served graphs in step with their files. */
@NullMarked
package io.qdag.gateway.registry;

import org.jspecify.annotations.NullMarked;
