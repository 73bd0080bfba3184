/** The GRPC node and the {@code grpc} source. Neither loads gRPC's own classes before a graph needs them. */
@NullMarked
package io.qdag.grpc;

import org.jspecify.annotations.NullMarked;
