package io.qdag.api.runs;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import org.jspecify.annotations.Nullable;

/**
 * Which runs to list. What is null does not filter.
 *
 * @param before the id of the last run of the page before
 */
public record RunQuery(
        @Nullable String graph,
        @Nullable RunStatus status,
        @Nullable String before,
        int limit) {
    public static final int LARGEST_PAGE = 1000;
    public static final RunQuery LATEST = new RunQuery(null, null, null, 50);

    public RunQuery {
        if (limit < 1 || limit > LARGEST_PAGE) {
            throw new QdagException(
                    ErrorCode.INVALID_INPUT, "The limit must be from 1 to " + LARGEST_PAGE + ", not " + limit + ".");
        }
    }

    public RunQuery withGraph(String graph) {
        return new RunQuery(graph, status, before, limit);
    }

    public RunQuery withStatus(RunStatus status) {
        return new RunQuery(graph, status, before, limit);
    }

    public RunQuery withBefore(String before) {
        return new RunQuery(graph, status, before, limit);
    }

    public RunQuery withLimit(int limit) {
        return new RunQuery(graph, status, before, limit);
    }
}
