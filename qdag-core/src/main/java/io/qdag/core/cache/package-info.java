/** Sources' replies, kept in this process and in a shared tier, with one call for identical requests in flight. */
@NullMarked
package io.qdag.core.cache;

import org.jspecify.annotations.NullMarked;
