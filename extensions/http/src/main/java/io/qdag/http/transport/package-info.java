/** How a request reaches a service and its reply is read: within the source's addresses, time and size. */
@NullMarked
package io.qdag.http.transport;

import org.jspecify.annotations.NullMarked;
