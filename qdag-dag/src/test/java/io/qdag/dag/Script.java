package io.qdag.dag;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A node whose behaviour a test writes in place. */
record Script(Placement placement, Body body, Resumption resumption, Check check) {
    interface Body {
        Step<Object> run(Task<Script, Object> task) throws Exception;
    }

    interface Resumption {
        Step<Object> resume(Task<Script, Object> task, Optional<Object> payload) throws Exception;
    }

    interface Check {
        Object finish(Task<Script, Object> task, Object value) throws Exception;
    }

    static Script on(Placement placement, Body body) {
        return new Script(placement, body, (task, payload) -> done(payload.orElse("woke")), (task, value) -> value);
    }

    static Script inline(Body body) {
        return on(Placement.INLINE, body);
    }

    static Script virtual(Body body) {
        return on(Placement.VIRTUAL, body);
    }

    static Step<Object> done(Object value) {
        return new Step.Complete<>(value);
    }

    static Script value(Object value) {
        return inline(task -> done(value));
    }

    /** Yields the list of its dependencies' values. */
    static Script collect() {
        return inline(task -> done(IntStream.range(0, task.dependencyCount())
                .mapToObj(task::dependency)
                .toList()));
    }

    static Script failing(Exception failure) {
        return inline(task -> {
            throw failure;
        });
    }

    /** Sleeps with its path as the handle, and yields the payload. */
    static Script sleeper() {
        return inline(task -> new Step.Suspend<>(task.path(), null));
    }

    static Script following(String branch) {
        return inline(task -> new Step.Follow<>(branch));
    }

    static Script calling(String graph) {
        return inline(task -> new Step.Call<>(graph, task.input()));
    }

    static Script callingEach(String graph, List<?> items, int concurrency) {
        return inline(task -> new Step.CallEach<>(graph, List.<Object>copyOf(items), concurrency));
    }

    Script resumedBy(Resumption other) {
        return new Script(placement, body, other, check);
    }

    Script checkedBy(Check other) {
        return new Script(placement, body, resumption, other);
    }
}
