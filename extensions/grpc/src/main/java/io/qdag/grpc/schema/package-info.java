/** Where the types of services and messages come from: a descriptor set, or the server's reflection. */
@NullMarked
package io.qdag.grpc.schema;

import org.jspecify.annotations.NullMarked;
