package io.qdag.api.node;

import io.qdag.api.source.Source;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * For a {@link Source} whose service announces finished jobs at one fixed address, as Pub/Sub does. The gateway offers
 * what is posted to {@code /v1/callbacks/CHANNEL} to each source of that channel, and resumes the nodes whose
 * {@link Inputs#jobId} it names, with no payload. A hint may be lost or repeated, so such a node also polls.
 */
public interface JobHints {
    /** The last part of the address, in lower-case letters, such as {@code bigquery}. */
    String hintChannel();

    /**
     * Authenticates a message and reads it. Ids that no run waits on do no harm.
     *
     * @param authorization the request's {@code Authorization} header
     * @param address the public address that the message was posted to
     * @return the ids of the jobs that it names, perhaps none; or nothing if the sender is not this source's service
     */
    Optional<List<String>> readHint(@Nullable String authorization, String address, JsonNode body);
}
