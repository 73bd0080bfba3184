package io.qdag.core.graph;

import io.qdag.api.node.Inputs;
import io.qdag.api.node.SourceReference;
import io.qdag.api.node.Workload;
import io.qdag.api.source.Request;
import tools.jackson.databind.JsonNode;

/** A node's reference to a source. The run decides what a name leads to, so that a test can answer in its place. */
record NamedSource(String name, Workload workload) implements SourceReference {
    @Override
    public JsonNode send(Request request, Inputs inputs) throws InterruptedException {
        return ((SourceCaller) inputs).send(name, request);
    }
}
