package io.qdag.jq.runtime;

import io.qdag.jq.value.Sink;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A sink that remembers the last value. */
public final class Last implements Sink {
    private @Nullable JsonNode value;

    @Override
    public boolean accept(JsonNode next) {
        value = next;
        return true;
    }

    public @Nullable JsonNode value() {
        return value;
    }
}
