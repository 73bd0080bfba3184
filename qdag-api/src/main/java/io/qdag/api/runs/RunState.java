package io.qdag.api.runs;

import io.qdag.api.RunResult;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A durable run at one moment.
 *
 * @param nodes by path, in the order they started; a node that has not started is absent
 * @param result present if it succeeded
 * @param error present if it failed or was cancelled
 */
public record RunState(
        String id,
        String graph,
        RunStatus status,
        Instant createdAt,
        Instant updatedAt,
        Map<String, NodeState> nodes,
        @Nullable RunResult result,
        @Nullable QdagException error) {
    /**
     * The result of a run that has ended.
     *
     * @throws QdagException if it failed or was cancelled
     */
    public RunResult resultOrThrow() {
        if (result != null) {
            return result;
        }
        throw error != null ? error : new IllegalStateException("The run " + id + " has no result here.");
    }

    /** The form {@code {id, graph, status, createdAt, updatedAt}}. */
    public ObjectNode summary() {
        return Json.object()
                .put("id", id)
                .put("graph", graph)
                .put("status", status.label())
                .put("createdAt", createdAt.toString())
                .put("updatedAt", updatedAt.toString());
    }
}
