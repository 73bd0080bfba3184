package io.qdag.jq.runtime;

import io.qdag.jq.value.JqError;
import org.jspecify.annotations.Nullable;

/** Ends the whole program, past any {@code try}: quietly for {@code halt}, with an error for {@code halt_error}. */
public final class Halt extends RuntimeException {
    private final @Nullable JqError error;

    public Halt(@Nullable JqError error) {
        super(null, null, false, false);
        this.error = error;
    }

    public @Nullable JqError error() {
        return error;
    }
}
