package io.qdag.dag;

/** The cause of a run's failure by {@link Evaluator.Builder#maximumNodes}. No retry or fallback applies. */
public final class TooManyNodesException extends RuntimeException {
    TooManyNodesException(int limit) {
        super("The run needs more than " + limit + " nodes, counting those of every call.", null, true, false);
    }
}
