package io.qdag.jq.value;

import tools.jackson.databind.JsonNode;

/** Takes a stream of values. */
@FunctionalInterface
public interface Sink {
    /** Returns whether more values are wanted. */
    boolean accept(JsonNode value);
}
