package io.qdag.jq.builtin;

import io.qdag.jq.runtime.Env;
import io.qdag.jq.runtime.Filter;
import io.qdag.jq.runtime.Iterate;
import io.qdag.jq.runtime.Location;
import io.qdag.jq.runtime.PathSink;
import io.qdag.jq.runtime.Traits;
import io.qdag.jq.value.Holding;
import io.qdag.jq.value.Sink;
import io.qdag.jq.value.Values;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Repetition. A step that yields one value at most runs as a loop, and takes no stack. */
final class Loops {
    private Loops() {}

    static Filter recurse(Filter next) {
        return new Walk(null, next);
    }

    static Filter until(Filter condition, Filter next) {
        return new Walk(condition, next);
    }

    /** Follows {@code next} depth first. It yields every value, or else stops at and yields those that pass a test. */
    private static final class Walk extends Filter {
        private final @Nullable Filter stop;
        private final Filter next;

        Walk(@Nullable Filter stop, Filter next) {
            super((stop == null ? next.traits().many() : Traits.of(stop, next)).keeping());
            this.stop = stop;
            this.next = next;
        }

        @Override
        protected boolean each(JsonNode in, Env env, Sink out) {
            env.run.tick();
            if (next.isSingle(env) && (stop == null || stop.isSingle(env))) {
                return loop(in, env, out);
            }
            Sink onward = value -> each(value, env, out);
            return stop == null
                    ? out.accept(in) && next.run(in, env, onward)
                    : stop.run(in, env, test -> Values.isTrue(test) ? out.accept(in) : next.run(in, env, onward));
        }

        private boolean loop(JsonNode in, Env env, Sink out) {
            try (var holding = new Holding(env.run)) {
                long mark = env.run.mark();
                for (JsonNode value = in; value != null; value = next.one(value, env)) {
                    holding.advance(mark, value);
                    if (stop != null) {
                        JsonNode test = stop.one(value, env);
                        if (test == null || Values.isTrue(test)) {
                            return test == null || out.accept(value);
                        }
                    } else if (!out.accept(value)) {
                        return false;
                    }
                    env.run.rewind(mark);
                }
                return true;
            }
        }

        @Override
        public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
            env.run.tick();
            PathSink onward = (value, place) -> paths(value, place, env, out);
            return stop == null
                    ? out.accept(in, at) && next.paths(in, at, env, onward)
                    : stop.run(
                            in,
                            env,
                            test -> Values.isTrue(test) ? out.accept(in, at) : next.paths(in, at, env, onward));
        }
    }

    static Filter repeat(Filter body) {
        return new Filter(body.traits().many()) {
            @Override
            protected boolean each(JsonNode in, Env env, Sink out) {
                long mark = env.run.mark();
                while (body.run(in, env, out)) {
                    env.run.rewind(mark);
                }
                return false;
            }
        };
    }

    /** {@code ..}. */
    static Filter descendants() {
        return new Filter(Traits.CONSTANT.many().keeping()) {
            @Override
            protected boolean each(JsonNode in, Env env, Sink out) {
                long mark = env.run.mark();
                if (!out.accept(in)) {
                    return false;
                }
                env.run.rewind(mark);
                for (JsonNode member : in.values()) {
                    if (!each(member, env, out)) {
                        return false;
                    }
                }
                return true;
            }

            @Override
            public boolean paths(JsonNode in, Location at, Env env, PathSink out) {
                return out.accept(in, at)
                        && Iterate.children(in, at, env.run, (member, place) -> paths(member, place, env, out));
            }
        };
    }
}
