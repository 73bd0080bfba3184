package io.qdag.jq.runtime;

import io.qdag.jq.value.Drafts;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The filters that have no parts. */
public final class Leaves {
    public static final Filter IDENTITY = new Identity();
    public static final Filter EMPTY = new Constant(null);

    private Leaves() {}

    public static Filter constant(JsonNode value) {
        return new Constant(value);
    }

    /** The filter's value, if it is a constant. */
    public static @Nullable JsonNode valueOf(Filter filter) {
        return filter instanceof Constant constant ? constant.value : null;
    }

    static boolean isIdentity(Filter filter) {
        return filter instanceof Identity;
    }

    public static Filter variable(int distance) {
        return new Variable(distance);
    }

    public static Filter freeVariable(int slot) {
        return new FreeVariable(slot);
    }

    private static final class Identity extends Filter {
        Identity() {
            super(Traits.CONSTANT.with(Traits.Input.BORROWED));
        }

        @Override
        public JsonNode one(JsonNode in, Env env) {
            return Drafts.release(in);
        }

        @Override
        public JsonNode borrow(JsonNode in, Env env) {
            return in;
        }

        @Override
        protected JsonNode update(JsonNode in, Env env) {
            return in;
        }

        @Override
        public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
            return out.accept(in, at);
        }

        @Override
        boolean addSteps(List<Filter> keys) {
            return true;
        }
    }

    private static final class Constant extends Filter {
        private final @Nullable JsonNode value;

        Constant(@Nullable JsonNode value) {
            super(Traits.CONSTANT);
            this.value = value;
        }

        @Override
        public @Nullable JsonNode one(JsonNode in, Env env) {
            return value;
        }
    }

    private static final class Variable extends Filter {
        private final int distance;

        Variable(int distance) {
            super(Traits.CONSTANT);
            this.distance = distance;
        }

        @Override
        public JsonNode one(JsonNode in, Env env) {
            return env.value(distance);
        }
    }

    private static final class FreeVariable extends Filter {
        private final int slot;

        FreeVariable(int slot) {
            super(Traits.CONSTANT);
            this.slot = slot;
        }

        @Override
        public JsonNode one(JsonNode in, Env env) {
            return env.run.variables[slot];
        }
    }
}
