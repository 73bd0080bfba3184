package io.qdag.api.runs;

import io.qdag.api.RunRequest;
import io.qdag.api.RunResult;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Durable runs, in an embedded engine or behind a gateway. Implementations are thread-safe. An id that is unknown,
 * expired or another caller's gives a {@link QdagException} with {@link ErrorCode#UNKNOWN_RUN}.
 */
public interface Runs {
    /**
     * Stores a run and starts it. Once this returns, the run survives a crash.
     *
     * @param idempotencyKey with the same key, caller, graph and input, the run that already exists is returned
     * @throws QdagException if the request is refused, or the key was used for another graph or input
     */
    RunState start(RunRequest request, @Nullable String idempotencyKey);

    default RunState start(RunRequest request) {
        return start(request, null);
    }

    /** The run's state once it has ended, or once that much time has passed. Giving up leaves the run alone. */
    RunState await(String id, Duration patience);

    default RunState get(String id) {
        return await(id, Duration.ZERO);
    }

    /**
     * Waits for the run's end.
     *
     * @throws QdagException if it failed or was cancelled
     */
    default RunResult result(String id) {
        RunState state;
        do {
            state = await(id, Duration.ofSeconds(20));
        } while (!state.status().hasEnded());
        return state.resultOrThrow();
    }

    /** Cancels the run and, as far as possible, its outside jobs. A run that has already ended stays as it is. */
    RunState cancel(String id);

    /** The runs that fit, the newest first, without their nodes, results and errors. */
    List<RunState> list(RunQuery query);
}
