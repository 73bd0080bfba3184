package io.qdag.core.run;

import tools.jackson.databind.JsonNode;

/** The way in for news of outside jobs. */
public interface Callbacks {
    /** Says where callbacks arrive: a node's address is this, then {@code /v1/callbacks/} and a token. */
    void listenAt(String baseUrl);

    /**
     * Hands a body to the node that a token stands for. A repeated or late one changes nothing.
     *
     * @return false if the token is not one of ours
     */
    boolean deliver(String token, JsonNode body);

    /** Resumes the node that waits on a job, if there is one, with no payload. */
    void hint(String jobId);
}
