/** What makes two callers, or two requests, the same: for cache keys, API keys and stored runs. */
@NullMarked
package io.qdag.core.identity;

import org.jspecify.annotations.NullMarked;
