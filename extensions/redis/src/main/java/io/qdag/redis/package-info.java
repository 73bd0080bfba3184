/** Redis as the cache tier that processes share. */
@NullMarked
package io.qdag.redis;

import org.jspecify.annotations.NullMarked;
