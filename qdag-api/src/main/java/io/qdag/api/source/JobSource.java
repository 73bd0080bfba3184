package io.qdag.api.source;

import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A source that can run a request as a job, which outlives the call that starts it. The source keeps nothing of a job:
 * any process may be the next to ask about it. {@link #send} still serves those who wait for the reply.
 */
public interface JobSource<R extends Request> extends Source<R> {
    /** Whether a request becomes a job. If not, it is simply sent. */
    default boolean runsAsJob(R request) {
        return true;
    }

    /** Starts a job, or adopts the one that already has this id. */
    Progress submit(String jobId, R request, SourceCall call) throws InterruptedException;

    /** Looks at a job, and fetches its reply if it is done. */
    Progress poll(String jobId, JsonNode handle, R request, SourceCall call) throws InterruptedException;

    /**
     * Stops a job as far as it can.
     *
     * @param handle empty if submitting was cut short, so that the job may not exist
     */
    void cancel(String jobId, Optional<JsonNode> handle, SourceCall call) throws InterruptedException;

    /** How far a job has come. One that has failed is an exception. */
    sealed interface Progress {
        /** The handle is stored with the run, so it holds no secret. */
        record Running(JsonNode handle, Duration lookAgainAfter) implements Progress {}

        record Done(JsonNode value) implements Progress {}
    }
}
