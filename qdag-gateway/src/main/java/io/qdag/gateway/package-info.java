/** The HTTP gateway. {@link io.qdag.gateway.Gateway} puts its parts together; the endpoints are in {@code route}. */
@NullMarked
package io.qdag.gateway;

import org.jspecify.annotations.NullMarked;
