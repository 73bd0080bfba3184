package io.qdag.api.node;

import io.qdag.api.source.Request;
import tools.jackson.databind.JsonNode;

/** A configured source, as a node sees it. Requests pass through the engine, which caps and traces them. */
public interface SourceReference {
    String name();

    /** The workload of a node that does little but call this source. */
    Workload workload();

    /** Sends a request and waits for the reply. A reply that is not complete marks the run as degraded. */
    JsonNode send(Request request, Inputs inputs) throws InterruptedException;
}
