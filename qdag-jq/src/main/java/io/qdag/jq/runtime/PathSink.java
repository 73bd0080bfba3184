package io.qdag.jq.runtime;

import tools.jackson.databind.JsonNode;

/** Takes a stream of values with their locations. */
@FunctionalInterface
public interface PathSink {
    /** Returns whether more are wanted. */
    boolean accept(JsonNode value, Location at);
}
