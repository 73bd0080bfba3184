package io.qdag.jq.runtime;

import io.qdag.jq.value.Sink;
import io.qdag.jq.value.Values;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** {@code left // right}. As in jq, an error on the left is not caught. */
public final class Alternative extends Filter {
    private final Filter left;
    private final Filter right;

    public Alternative(Filter left, Filter right) {
        super(Traits.of(left, right));
        this.left = left;
        this.right = right;
    }

    @Override
    public @Nullable JsonNode one(JsonNode in, Env env) {
        JsonNode value = left.one(in, env);
        return value != null && Values.isTrue(value) ? value : right.one(in, env);
    }

    @Override
    protected boolean each(JsonNode in, Env env, Sink out) {
        var found = new Last();
        return left.run(in, env, value -> !Values.isTrue(value) || (found.accept(value) && out.accept(value)))
                && (found.value() != null || right.run(in, env, out));
    }

    @Override
    public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
        var found = new Last();
        PathSink ifTrue = (value, place) -> !Values.isTrue(value) || (found.accept(value) && out.accept(value, place));
        return left.paths(in, at, env, ifTrue) && (found.value() != null || right.paths(in, at, env, out));
    }

    @Override
    TailCall tail(JsonNode in, Env env, Sink out) {
        if (!left.isSingle(env)) {
            return super.tail(in, env, out);
        }
        JsonNode value = left.one(in, env);
        if (value == null || !Values.isTrue(value)) {
            return right.tail(in, env, out);
        }
        return out.accept(value) ? TailCall.DONE : TailCall.STOPPED;
    }

    @Override
    protected @Nullable JsonNode update(JsonNode in, Env env) {
        return Leaves.isIdentity(left) && Values.isTrue(in) ? in : super.update(in, env);
    }
}
