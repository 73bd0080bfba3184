package io.qdag.runs.drive;

import io.qdag.api.RunRequest;
import io.qdag.api.value.Json;
import io.qdag.core.durable.DurableRuns;
import io.qdag.core.yaml.SourceFile;
import io.qdag.runs.format.Digests;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Whose a new run is, and what a repeat of its request is known by. All are digests, so they have a fixed size. */
record Ownership(
        String owner, @Nullable String key, @Nullable String requestHash) {
    static Ownership of(DurableRuns.Submission submission) {
        String owner = Digests.of(submission.owner());
        if (submission.idempotencyKey() == null) {
            return new Ownership(owner, null, null);
        }
        RunRequest request = submission.request();
        SourceFile own = submission.graph();
        JsonNode asked = Json.array()
                .add(own == null ? request.graph() : own.text())
                .add(request.input())
                .add(String.valueOf(request.now()))
                .add(submission.options().node());
        return new Ownership(owner, Digests.of(submission.idempotencyKey()), Digests.of(asked));
    }
}
