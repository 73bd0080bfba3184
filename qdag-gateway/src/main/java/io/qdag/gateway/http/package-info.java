/** What all routes share: matching, the request and its reply, and problem documents. */
@NullMarked
package io.qdag.gateway.http;

import org.jspecify.annotations.NullMarked;
