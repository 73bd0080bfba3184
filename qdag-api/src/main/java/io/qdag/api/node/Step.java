package io.qdag.api.node;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A node's answer. A node never waits for another: it says what it needs, and the engine sees to it. */
public sealed interface Step {
    record Complete(JsonNode value) implements Step {}

    /** Sleep until a delivery comes or, if given, until that time has passed; then {@link Node#resume}. */
    record Suspend(JsonNode handle, @Nullable Duration wakeAfter) implements Step {}

    /** Take the value of another node, named through {@link NodeSpec#branch}. */
    record Follow(String node) implements Step {}

    /** Take the result of a graph named through {@link NodeSpec#callee}. */
    record Call(String graph, JsonNode input) implements Step {}

    /** Call a graph for each input, so many at a time, and take the array of results in the same order. */
    record CallEach(String graph, List<JsonNode> inputs, int concurrency) implements Step {}
}
