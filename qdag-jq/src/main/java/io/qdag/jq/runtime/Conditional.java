package io.qdag.jq.runtime;

import io.qdag.jq.value.Sink;
import io.qdag.jq.value.Values;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** {@code if}, and so {@code and}, {@code or} and {@code select}. */
public final class Conditional extends Filter {
    private final Filter condition;
    private final Filter whenTrue;
    private final Filter whenFalse;

    public Conditional(Filter condition, Filter whenTrue, Filter whenFalse) {
        super(Traits.of(condition, whenTrue, whenFalse));
        this.condition = condition;
        this.whenTrue = whenTrue;
        this.whenFalse = whenFalse;
    }

    public static Filter logical(boolean isAnd, Filter left, Filter right) {
        Filter yes = Leaves.constant(Values.bool(true));
        Filter no = Leaves.constant(Values.bool(false));
        Filter truthOfRight = new Conditional(right, yes, no);
        return isAnd ? new Conditional(left, truthOfRight, no) : new Conditional(left, yes, truthOfRight);
    }

    private Filter branch(@Nullable JsonNode test) {
        return test == null ? Leaves.EMPTY : Values.isTrue(test) ? whenTrue : whenFalse;
    }

    @Override
    public @Nullable JsonNode one(JsonNode in, Env env) {
        return branch(condition.borrow(in, env)).one(in, env);
    }

    @Override
    protected boolean each(JsonNode in, Env env, Sink out) {
        return condition.run(in, env, test -> branch(test).run(in, env, out));
    }

    @Override
    public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
        return condition.run(in, env, test -> branch(test).paths(in, at, env, out));
    }

    @Override
    TailCall tail(JsonNode in, Env env, Sink out) {
        return condition.isSingle(env) ? branch(condition.one(in, env)).tail(in, env, out) : super.tail(in, env, out);
    }

    @Override
    protected @Nullable JsonNode update(JsonNode in, Env env) {
        return branch(condition.borrow(condition.protect(in), env)).update(in, env);
    }
}
