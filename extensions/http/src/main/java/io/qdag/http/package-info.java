/** The {@code http} source and the HTTP node, which calls a service that answers in JSON. */
@NullMarked
package io.qdag.http;

import org.jspecify.annotations.NullMarked;
