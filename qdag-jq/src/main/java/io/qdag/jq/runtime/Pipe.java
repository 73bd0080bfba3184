package io.qdag.jq.runtime;

import io.qdag.jq.value.Sink;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** {@code left | right}. */
public final class Pipe extends Filter {
    private final Filter left;
    private final Filter right;

    private Pipe(Filter left, Filter right) {
        super(Traits.of(left).with(right.traits.count()));
        this.left = left;
        this.right = right;
    }

    public static Filter of(Filter left, Filter right) {
        if (Leaves.isIdentity(left)) {
            return right;
        } else if (Leaves.isIdentity(right)) {
            return left;
        }
        return left instanceof Iterate loop ? loop.pipedInto(right) : new Pipe(left, right);
    }

    @Override
    public @Nullable JsonNode one(JsonNode in, Env env) {
        JsonNode value = right.keepsInput ? left.one(in, env) : left.borrow(in, env);
        return value == null ? null : right.one(value, env);
    }

    @Override
    protected boolean each(JsonNode in, Env env, Sink out) {
        if (!left.isSingle(env)) {
            return left.each(in, env, value -> right.run(value, env, out));
        }
        JsonNode value = left.one(in, env);
        return value == null || right.run(value, env, out);
    }

    @Override
    public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
        return left.paths(in, at, env, (value, place) -> right.paths(value, place, env, out));
    }

    @Override
    TailCall tail(JsonNode in, Env env, Sink out) {
        if (!left.isSingle(env)) {
            return super.tail(in, env, out);
        }
        JsonNode value = left.one(in, env);
        return value == null ? TailCall.DONE : right.tail(value, env, out);
    }

    @Override
    protected @Nullable JsonNode update(JsonNode in, Env env) {
        JsonNode value = left.update(in, env);
        return value == null ? null : right.update(value, env);
    }
}
