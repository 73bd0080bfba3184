/** Shares the gateway among its callers, so that none can starve the rest. */
@NullMarked
package io.qdag.gateway.load;

import org.jspecify.annotations.NullMarked;
