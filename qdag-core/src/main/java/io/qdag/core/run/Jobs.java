package io.qdag.core.run;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.dag.Delivery;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The names under which one run's nodes are known outside: job ids and callback addresses. */
public final class Jobs {
    /** All of an attempt's callbacks have this id, so only the first counts. */
    public static final String CALLBACK = "callback";

    private static final String PREFIX = "qdag_";
    private static final int RUN_ID_LENGTH = 32;
    private static final Pattern JOB_ID = Pattern.compile(PREFIX + "[0-9a-f]{32}_[0-9a-f]{32}");

    private final @Nullable Addresses addresses;
    private @Nullable String runId;
    private @Nullable Map<String, CallbackTokens.Addressee> issued;

    /** Gives callback addresses. */
    public interface Addresses {
        String of(CallbackTokens.Addressee addressee);
    }

    /**
     * Names nothing yet.
     *
     * @param runId null for one that is made when it is first needed, which most runs never do
     * @param addresses null if no node of the run may suspend
     */
    public Jobs(@Nullable String runId, @Nullable Addresses addresses) {
        this.runId = runId;
        this.addresses = addresses;
    }

    public static String newRunId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    /** The run that a job id belongs to; empty for a foreign id. */
    public static Optional<String> runOf(String jobId) {
        return JOB_ID.matcher(jobId).matches()
                ? Optional.of(jobId.substring(PREFIX.length(), PREFIX.length() + RUN_ID_LENGTH))
                : Optional.empty();
    }

    /** The address for a token, or the error that says how to get one. */
    public static String address(@Nullable String baseUrl, String token) {
        if (baseUrl == null) {
            throw new QdagException(
                            ErrorCode.NO_CALLBACK_ADDRESS,
                            "The node waits for a callback, and no gateway is known that could take it.")
                    .withHint(
                            "Run the graph through qdag serve, or set server.publicUrl to a gateway on the same store.");
        }
        return (baseUrl.endsWith("/") ? baseUrl.substring(0, baseUrl.length() - 1) : baseUrl)
                + CallbackTokens.PATH
                + token;
    }

    public synchronized String runId() {
        if (runId == null) {
            runId = newRunId();
        }
        return runId;
    }

    /** An attempt's job id. It is remembered, for {@link #hint}. */
    public synchronized String idOf(String path, int attempt) {
        UUID digest = UUID.nameUUIDFromBytes((attempt + " " + path).getBytes(StandardCharsets.UTF_8));
        String id = PREFIX + runId() + "_" + digest.toString().replace("-", "");
        if (addresses != null) {
            if (issued == null) {
                issued = new HashMap<>();
            }
            issued.put(id, new CallbackTokens.Addressee(runId(), path, attempt));
        }
        return id;
    }

    /** A call to look again, for the attempt that was given this job id. */
    public synchronized Optional<Delivery<JsonNode>> hint(String jobId, String deliveryId) {
        return Optional.ofNullable(issued == null ? null : issued.get(jobId))
                .map(node -> new Delivery<>(node.path(), node.attempt(), deliveryId, null));
    }

    String callbackUrl(String path, int attempt) {
        if (addresses == null) {
            throw new IllegalStateException("A node that takes callbacks must say so in maySuspend.");
        }
        return addresses.of(new CallbackTokens.Addressee(runId(), path, attempt));
    }
}
