package io.qdag.jq.runtime;

import io.qdag.jq.value.Sink;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A function made by {@code def}. Its body arrives after the calls that it makes to itself. */
public final class Definition {
    private @Nullable Filter body;
    private BitSet valueParameters = new BitSet();

    /** Whether it stands inside a function that has filters for parameters, and so may call those. */
    private final boolean seesOuterArguments;

    public Definition(boolean seesOuterArguments) {
        this.seesOuterArguments = seesOuterArguments;
    }

    /**
     * Gives the function its body.
     *
     * @param valueParameters which of the leading {@code $name} parameters the body never calls as {@code name}
     */
    public void complete(Filter compiled, BitSet valueParameters) {
        this.body = compiled;
        this.valueParameters = valueParameters;
    }

    /** A call from a scope that is {@code distance} slots deeper than the definition's. */
    public Filter call(int distance, Filter[] arguments) {
        Traits.Count count = body == null ? Traits.Count.MANY : body.traits.count();
        if (count == Traits.Count.AS_ARGUMENTS) {
            count = Traits.of(arguments)
                    .with(seesOuterArguments ? Traits.Count.AS_ARGUMENTS : Traits.Count.SINGLE)
                    .count();
        }
        return new Call(count, distance, arguments);
    }

    /** A use of the parameter that is this far back. */
    public static Filter parameter(int distance) {
        return new Parameter(distance);
    }

    /** Runs a filter, in a scope, that are both found from the caller's scope. */
    private abstract static class Indirect extends Filter {
        Indirect(Traits.Count count) {
            super(new Traits(count, Traits.Input.BORROWED));
        }

        abstract Filter callee(Env caller);

        abstract Env scope(JsonNode in, Env caller);

        @Override
        public final @Nullable JsonNode one(JsonNode in, Env env) {
            env.run.tick();
            Filter callee = callee(env);
            return callee.one(callee.protect(in), scope(in, env));
        }

        @Override
        protected final boolean each(JsonNode in, Env env, Sink out) {
            return tail(in, env, out).finish(env.run, out);
        }

        @Override
        final TailCall tail(JsonNode in, Env env, Sink out) {
            Filter callee = callee(env);
            return new TailCall(callee, callee.protect(in), scope(in, env));
        }

        @Override
        public final boolean paths(JsonNode in, Location at, Env env, PathSink out) {
            env.run.tick();
            env.run.enter();
            try {
                Filter callee = callee(env);
                return callee.paths(callee.protect(in), at, scope(in, env), out);
            } finally {
                env.run.leave();
            }
        }

        @Override
        protected final @Nullable JsonNode update(JsonNode in, Env env) {
            env.run.tick();
            return callee(env).update(in, scope(in, env));
        }
    }

    private final class Call extends Indirect {
        private final int distance;
        private final Filter[] arguments;

        Call(Traits.Count count, int distance, Filter[] arguments) {
            super(count);
            this.distance = distance;
            this.arguments = arguments;
        }

        @Override
        Filter callee(Env caller) {
            return Objects.requireNonNull(body);
        }

        @Override
        Env scope(JsonNode in, Env caller) {
            Env scope = caller.back(distance);
            boolean early = true;
            for (int i = 0; i < arguments.length; i++) {
                Filter argument = arguments[i];
                early = early && (!valueParameters.get(i) || argument.isSingle(caller));
                // Both special cases keep a recursion from building a chain of closures, each holding its caller.
                if (early && valueParameters.get(i)) {
                    JsonNode value = argument.one(argument.protect(in), caller);
                    early = value != null;
                    scope = scope.with(new Env.Closure(value == null ? Leaves.EMPTY : Leaves.constant(value), scope));
                } else if (argument instanceof Parameter parameter) {
                    scope = scope.with(caller.closure(parameter.distance));
                } else {
                    scope = scope.with(new Env.Closure(argument, caller));
                }
            }
            return scope;
        }
    }

    private static final class Parameter extends Indirect {
        private final int distance;

        Parameter(int distance) {
            super(Traits.Count.AS_ARGUMENTS);
            this.distance = distance;
        }

        @Override
        Filter callee(Env caller) {
            return caller.closure(distance).filter();
        }

        @Override
        Env scope(JsonNode in, Env caller) {
            return caller.closure(distance).env();
        }
    }
}
