package io.qdag.core.graph;

import io.qdag.api.node.Inputs;
import io.qdag.api.node.Step;
import io.qdag.api.source.Request;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** How the engine's {@link Inputs} reach a source. */
public interface SourceCaller {
    JsonNode send(String source, Request request) throws InterruptedException;

    /** A caller that cannot sleep, as in a rehearsal, sends the request like any other. */
    default Step startJob(String source, Request request) throws InterruptedException {
        return new Step.Complete(send(source, request));
    }

    default Step resumeJob(String source, Request request, JsonNode handle) throws InterruptedException {
        throw new IllegalStateException("No job was started.");
    }

    default void cancelJob(String source, Optional<JsonNode> handle) throws InterruptedException {}
}
