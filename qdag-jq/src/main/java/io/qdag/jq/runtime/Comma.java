package io.qdag.jq.runtime;

import io.qdag.jq.value.Sink;
import tools.jackson.databind.JsonNode;

/** {@code a, b, c}. */
public final class Comma extends Filter {
    private final Filter[] parts;

    public Comma(Filter... parts) {
        super(Traits.of(parts).many());
        this.parts = parts;
    }

    @Override
    protected boolean each(JsonNode in, Env env, Sink out) {
        return allButLast(in, env, out) && parts[parts.length - 1].run(in, env, out);
    }

    @Override
    TailCall tail(JsonNode in, Env env, Sink out) {
        return allButLast(in, env, out) ? parts[parts.length - 1].tail(in, env, out) : TailCall.STOPPED;
    }

    private boolean allButLast(JsonNode in, Env env, Sink out) {
        long mark = env.run.mark();
        for (int i = 0; i < parts.length - 1; i++) {
            if (!parts[i].run(in, env, out)) {
                return false;
            }
            env.run.rewind(mark);
        }
        return true;
    }

    @Override
    public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
        long mark = env.run.mark();
        for (Filter part : parts) {
            if (!part.paths(in, at, env, out)) {
                return false;
            }
            env.run.rewind(mark);
        }
        return true;
    }
}
