package io.qdag.api.node;

import io.qdag.api.error.QdagException;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A compiled node: immutable, and shared by concurrent runs. */
@FunctionalInterface
public interface Node {
    /**
     * Runs once the node's dependencies are done. It must stop when interrupted or when its budget says so.
     *
     * @throws QdagException to fail; the engine adds the node's path and place
     */
    Step run(Inputs inputs) throws InterruptedException;

    /** Goes on after {@link Step.Suspend}, perhaps hours later in another process: the handle is all that is left. */
    default Step resume(Inputs inputs, JsonNode handle, Optional<JsonNode> payload) throws InterruptedException {
        throw new UnsupportedOperationException("A node that suspends must implement resume.");
    }

    default Workload workload() {
        return Workload.BLOCKING;
    }

    /** The same node, declared as {@link Workload#PURE}. */
    static Node pure(Node node) {
        return new Node() {
            @Override
            public Step run(Inputs inputs) throws InterruptedException {
                return node.run(inputs);
            }

            @Override
            public Workload workload() {
                return Workload.PURE;
            }
        };
    }
}
