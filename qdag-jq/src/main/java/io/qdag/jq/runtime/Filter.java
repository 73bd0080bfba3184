package io.qdag.jq.runtime;

import io.qdag.jq.value.Drafts;
import io.qdag.jq.value.Sink;
import io.qdag.jq.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A compiled expression: immutable, and shared by threads.
 *
 * <p>In general a filter pushes a stream of values into a sink ({@link #each}). Most yield one value at most, and are
 * then simply called ({@link #one}). A subclass implements either or both. The other ways to run have safe defaults:
 * {@link #paths} for {@code path(f)} and assignment, {@link #tail} for tail calls, and {@link #borrow} and
 * {@link #update} for a state that is changed in place. A method that returns a boolean returns false once its sink
 * has asked to stop.
 */
public abstract class Filter {
    final Traits traits;
    private final boolean single;
    private final boolean singleAsArguments;
    final boolean keepsInput;

    protected Filter(Traits traits) {
        this.traits = traits;
        this.single = traits.count() == Traits.Count.SINGLE;
        this.singleAsArguments = traits.count() == Traits.Count.AS_ARGUMENTS;
        this.keepsInput = traits.input() == Traits.Input.KEPT;
    }

    public final Traits traits() {
        return traits;
    }

    public final boolean isSingle(Env env) {
        return single || (singleAsArguments && env.argumentsAreSingle);
    }

    public final boolean run(JsonNode in, Env env, Sink out) {
        if (isSingle(env)) {
            JsonNode value = one(in, env);
            return value == null || out.accept(value);
        }
        return each(in, env, out);
    }

    /** The first value, or null if there is none. Nothing after it is evaluated. */
    public final @Nullable JsonNode first(JsonNode in, Env env) {
        return isSingle(env) ? one(in, env) : firstOfEach(in, env);
    }

    /** The value, or null for none. Call it only if {@link #isSingle}. */
    public @Nullable JsonNode one(JsonNode in, Env env) {
        return firstOfEach(in, env);
    }

    protected boolean each(JsonNode in, Env env, Sink out) {
        JsonNode value = one(in, env);
        return value == null || out.accept(value);
    }

    private @Nullable JsonNode firstOfEach(JsonNode in, Env env) {
        var found = new Last();
        each(in, env, value -> !found.accept(value));
        return found.value();
    }

    /** Yields each value with where it is. As in jq, a computed value has a location only if it is the input itself. */
    public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
        return run(in, env, value -> out.accept(value, isUnchanged(in, value) ? at : Location.NOWHERE));
    }

    private static boolean isUnchanged(JsonNode in, JsonNode value) {
        return Values.same(in, value) || (in.isNull() && value.isNull());
    }

    /** Like {@link #run}, but a call in tail position is returned for the caller's loop to make. */
    TailCall tail(JsonNode in, Env env, Sink out) {
        return run(in, env, out) ? TailCall.DONE : TailCall.STOPPED;
    }

    /** Like {@link #one}, for a caller that only looks at the value: a draft need not be released. */
    public @Nullable JsonNode borrow(JsonNode in, Env env) {
        return one(in, env);
    }

    /** Like {@link #one}, on an input that the caller gives up: it may be changed if it is a draft. */
    protected @Nullable JsonNode update(JsonNode in, Env env) {
        return Drafts.releaseIfPresent(one(protect(in), env));
    }

    /** Readies an input that may be a draft for this filter. */
    protected final JsonNode protect(JsonNode in) {
        return keepsInput ? Drafts.release(in) : in;
    }

    /** Adds to {@code keys} the filter for each step, if this is a plain chain such as {@code .a[$k].b}. */
    boolean addSteps(List<Filter> keys) {
        return false;
    }
}
