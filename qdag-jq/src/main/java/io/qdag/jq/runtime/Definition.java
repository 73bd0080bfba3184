package io.qdag.jq.runtime;

import io.qdag.jq.value.Sink;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A function made by {@code def}. Its body arrives after the calls that it makes to itself. */
public final class Definition {
    private @Nullable Filter body;

    /** Whether it stands inside a function that has filters for parameters, and so may call those. */
    private final boolean seesOuterArguments;

    public Definition(boolean seesOuterArguments) {
        this.seesOuterArguments = seesOuterArguments;
    }

    public void complete(Filter compiled) {
        this.body = compiled;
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
            super(new Traits(count, Traits.Input.KEPT));
        }

        abstract Filter callee(Env caller);

        abstract Env scope(Env caller);

        @Override
        public final @Nullable JsonNode one(JsonNode in, Env env) {
            env.run.tick();
            return callee(env).one(in, scope(env));
        }

        @Override
        protected final boolean each(JsonNode in, Env env, Sink out) {
            return tail(in, env, out).finish(env.run, out);
        }

        @Override
        final TailCall tail(JsonNode in, Env env, Sink out) {
            return new TailCall(callee(env), in, scope(env));
        }

        @Override
        public final boolean paths(JsonNode in, Location at, Env env, PathSink out) {
            env.run.tick();
            env.run.enter();
            try {
                return callee(env).paths(in, at, scope(env), out);
            } finally {
                env.run.leave();
            }
        }

        @Override
        protected final @Nullable JsonNode update(JsonNode in, Env env) {
            env.run.tick();
            return callee(env).update(in, scope(env));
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
        Env scope(Env caller) {
            Env scope = caller.back(distance);
            for (Filter argument : arguments) {
                // Passing a parameter on as it is keeps a recursion from building a chain of closures.
                scope = scope.with(
                        argument instanceof Parameter parameter
                                ? caller.closure(parameter.distance)
                                : new Env.Closure(argument, caller));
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
        Env scope(Env caller) {
            return caller.closure(distance).env();
        }
    }
}
