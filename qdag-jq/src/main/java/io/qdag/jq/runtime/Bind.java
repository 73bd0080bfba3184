package io.qdag.jq.runtime;

import io.qdag.jq.value.Sink;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** {@code source as pattern | body}. */
public final class Bind extends Filter {
    private final Filter source;
    private final Matcher matcher;
    private final boolean plain;
    private final Filter body;

    public Bind(Filter source, Matcher matcher, Filter body) {
        super(Traits.of(source, body).with(matcher.count()));
        this.source = source;
        this.matcher = matcher;
        this.plain = matcher.isPlain();
        this.body = body;
    }

    private @Nullable Env bind(JsonNode in, Env env) {
        JsonNode value = source.one(in, env);
        return value == null ? null : matcher.one(value, env);
    }

    @Override
    public @Nullable JsonNode one(JsonNode in, Env env) {
        Env bound = bind(in, env);
        return bound == null ? null : body.one(in, bound);
    }

    @Override
    protected boolean each(JsonNode in, Env env, Sink out) {
        Matcher.Matches runBody = bound -> body.run(in, bound, out);
        return source.run(in, env, value -> matcher.each(value, env, runBody));
    }

    @Override
    public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
        return source.run(in, env, value -> matcher.each(value, env, bound -> body.paths(in, at, bound, out)));
    }

    @Override
    TailCall tail(JsonNode in, Env env, Sink out) {
        if (!plain || !source.isSingle(env)) {
            return super.tail(in, env, out);
        }
        Env bound = bind(in, env);
        return bound == null ? TailCall.DONE : body.tail(in, bound, out);
    }

    @Override
    protected @Nullable JsonNode update(JsonNode in, Env env) {
        Env bound = bind(source.protect(in), env);
        return bound == null ? null : body.update(in, bound);
    }
}
