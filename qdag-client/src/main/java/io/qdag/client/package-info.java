/** Runs graphs on a gateway. It needs only {@code qdag-api} and Java 21. */
@NullMarked
package io.qdag.client;

import org.jspecify.annotations.NullMarked;
