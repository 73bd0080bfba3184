package io.qdag.cli;

import io.qdag.api.error.ErrorCode;

/** What the process ends with. */
final class ExitStatus {
    static final int SUCCESS = 0;
    /** A run or a test failed. */
    static final int FAILED = 1;
    /** Bad usage, graph, configuration or input. */
    static final int INVALID = 2;

    private ExitStatus() {}

    static int of(ErrorCode code) {
        return switch (code.category()) {
            case DEFINITION, REQUEST -> INVALID;
            case REFUSED, EVALUATION, SOURCE, TIME, LIMIT, INTERNAL -> FAILED;
        };
    }
}
