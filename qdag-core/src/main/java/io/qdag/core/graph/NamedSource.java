package io.qdag.core.graph;

import io.qdag.api.node.Inputs;
import io.qdag.api.node.SourceReference;
import io.qdag.api.node.Step;
import io.qdag.api.node.Workload;
import io.qdag.api.source.Request;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A node's reference to a source. The run decides what a name leads to, so that a test can answer in its place. */
record NamedSource(String name, Workload workload) implements SourceReference {
    @Override
    public JsonNode send(Request request, Inputs inputs) throws InterruptedException {
        return ((SourceCaller) inputs).send(name, request);
    }

    @Override
    public Step startJob(Request request, Inputs inputs) throws InterruptedException {
        return ((SourceCaller) inputs).startJob(name, request);
    }

    @Override
    public Step resumeJob(Request request, JsonNode handle, Inputs inputs) throws InterruptedException {
        return ((SourceCaller) inputs).resumeJob(name, request, handle);
    }

    @Override
    public void cancelJob(Optional<JsonNode> handle, Inputs inputs) throws InterruptedException {
        ((SourceCaller) inputs).cancelJob(name, handle);
    }
}
