package io.qdag.grpc.schema;

import org.jspecify.annotations.Nullable;

/** The types cannot be had, or lack something that a node names. It may come at load or at a call. */
public final class SchemaException extends RuntimeException {
    private final @Nullable String hint;

    public SchemaException(String message, @Nullable String hint) {
        super(message);
        this.hint = hint;
    }

    public @Nullable String hint() {
        return hint;
    }
}
