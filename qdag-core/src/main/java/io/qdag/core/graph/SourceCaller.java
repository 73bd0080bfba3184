package io.qdag.core.graph;

import io.qdag.api.node.Inputs;
import io.qdag.api.source.Request;
import tools.jackson.databind.JsonNode;

/** How the engine's {@link Inputs} reach a source. */
public interface SourceCaller {
    JsonNode send(String source, Request request) throws InterruptedException;
}
