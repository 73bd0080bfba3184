package io.qdag.api;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** Runs graphs by name. Implementations are thread-safe. */
public interface GraphRunner extends AutoCloseable {
    /**
     * Runs a graph and waits for its end. Interrupting the calling thread cancels the run.
     *
     * @throws QdagException if the request is refused or the run fails
     */
    RunResult execute(RunRequest request);

    /** Starts a run. The future fails with a {@link QdagException}; cancelling it cancels the run. */
    default CompletableFuture<RunResult> submit(RunRequest request) {
        var result = new CompletableFuture<RunResult>();
        Thread thread = Thread.startVirtualThread(() -> {
            try {
                result.complete(execute(request));
            } catch (RuntimeException | Error failure) {
                result.completeExceptionally(failure);
            }
        });
        var unused = result.whenComplete((value, failure) -> {
            // Failed from outside, by cancel or orTimeout: nobody waits for the run any more.
            if (failure != null && !thread.equals(Thread.currentThread())) {
                thread.interrupt();
            }
        });
        return result;
    }

    /**
     * Runs a graph for its value alone. A bare value cannot say that it is incomplete, so a degraded run throws here;
     * {@link #execute} returns it together with the nodes that degraded it.
     *
     * @param input a {@code Map}, a record, a {@code JsonNode} or anything else that Jackson can write
     */
    default JsonNode run(String graph, Object input) {
        RunResult result = execute(RunRequest.of(graph).withInput(input));
        if (result.isDegraded()) {
            throw new QdagException(
                            ErrorCode.DEGRADED,
                            "The run was degraded at "
                                    + String.join(", ", result.degraded().keySet()) + ".")
                    .withHint("Call execute() to accept a degraded result.");
        }
        return result.value();
    }

    @Override
    void close();
}
