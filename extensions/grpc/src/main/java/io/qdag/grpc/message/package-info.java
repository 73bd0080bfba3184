/** Messages to and from JSON, by their descriptors. */
@NullMarked
package io.qdag.grpc.message;

import org.jspecify.annotations.NullMarked;
