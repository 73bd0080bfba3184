package io.qdag.jq.runtime;

import io.qdag.jq.value.Sink;
import io.qdag.jq.value.Values;
import tools.jackson.databind.JsonNode;

/** {@code label $name | body}. Each entry takes a slot, whose {@link Env} is the label's identity. */
public final class Label extends Filter {
    private final Filter body;

    public Label(Filter body) {
        super(body.traits);
        this.body = body;
    }

    /** {@code break $name}, for the label that is this far back. */
    public static Filter breakTo(int distance) {
        return new Filter(Traits.CONSTANT) {
            @Override
            public JsonNode one(JsonNode in, Env env) {
                throw new Break(env.back(distance));
            }
        };
    }

    @Override
    protected boolean each(JsonNode in, Env env, Sink out) {
        Env labelled = env.with(Values.NULL);
        try {
            return body.run(in, labelled, out);
        } catch (Break jump) {
            return jump.landAt(labelled);
        }
    }

    @Override
    public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
        Env labelled = env.with(Values.NULL);
        try {
            return body.paths(in, at, labelled, out);
        } catch (Break jump) {
            return jump.landAt(labelled);
        }
    }

    private static final class Break extends RuntimeException {
        private final transient Env label;

        Break(Env label) {
            super(null, null, false, false);
            this.label = label;
        }

        boolean landAt(Env reached) {
            if (!label.equals(reached)) {
                throw this;
            }
            return true;
        }
    }
}
