package io.qdag.jq.runtime;

import io.qdag.jq.value.JqError;
import io.qdag.jq.value.Sink;

/** Tells an error of the sink, which a {@code try} upstream must let pass, from an error of what feeds the sink. */
final class Downstream {
    private boolean inside;

    Sink watch(Sink out) {
        return value -> {
            inside = true;
            boolean more = out.accept(value);
            inside = false;
            return more;
        };
    }

    PathSink watchPaths(PathSink out) {
        return (value, at) -> {
            inside = true;
            boolean more = out.accept(value, at);
            inside = false;
            return more;
        };
    }

    void rethrowIfOwn(JqError error) {
        if (inside) {
            throw error;
        }
    }
}
