package io.qdag.gateway;

import io.qdag.api.definition.Field;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.Node;
import io.qdag.api.node.NodeSpec;
import io.qdag.api.node.NodeType;
import io.qdag.api.node.Step;
import io.qdag.api.value.Json;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import tools.jackson.databind.JsonNode;

/** The node type {@code JOB}, which sleeps until its callback or a hint comes. */
final class JobNodes implements NodeType {
    /** The value of a node that a hint woke. */
    static final String LOOKED = "looked";

    final BlockingQueue<String> ids = new LinkedBlockingQueue<>();
    /** The paths that callbacks are awaited at. */
    final BlockingQueue<String> callbacks = new LinkedBlockingQueue<>();

    @Override
    public String name() {
        return "JOB";
    }

    @Override
    public String description() {
        return "What a job calls back with.";
    }

    @Override
    public List<Field> fields() {
        return List.of();
    }

    @Override
    public Node compile(NodeSpec spec) {
        return new Node() {
            @Override
            public boolean maySuspend() {
                return true;
            }

            @Override
            public Step run(Inputs inputs) throws InterruptedException {
                inputs.commit();
                ids.add(inputs.jobId());
                callbacks.add(URI.create(inputs.callbackUrl()).getPath());
                return new Step.Suspend(Json.object(), null);
            }

            @Override
            public Step resume(Inputs inputs, JsonNode handle, Optional<JsonNode> payload) {
                return new Step.Complete(payload.orElse(Json.text(LOOKED)));
            }
        };
    }
}
