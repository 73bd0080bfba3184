package io.qdag.dag;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The cause of a failure by a time limit. */
public final class TimedOutException extends RuntimeException {
    /** How many unfinished nodes are named. */
    static final int MOST_NAMED = 100;

    public enum Kind {
        NODE_TIMEOUT,
        GRAPH_TIMEOUT,
        DEADLINE
    }

    private final Kind kind;
    private final Duration limit;
    private final List<String> unfinished;

    TimedOutException(Kind kind, Duration limit, List<String> unfinished, int count) {
        super(message(kind, limit, unfinished, count), null, true, false);
        this.kind = kind;
        this.limit = limit;
        this.unfinished = unfinished;
    }

    private static String message(Kind kind, Duration limit, List<String> unfinished, int count) {
        String name = switch (kind) {
            case NODE_TIMEOUT -> "node's timeout";
            case GRAPH_TIMEOUT -> "graph's timeout";
            case DEADLINE -> "graph's deadline";
        };
        String time = limit.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
        String more = count > unfinished.size() ? " and " + (count - unfinished.size()) + " more" : "";
        return "The " + name + " of " + time + " passed. Unfinished: " + String.join(", ", unfinished) + more + ".";
    }

    public Kind kind() {
        return kind;
    }

    public Duration limit() {
        return limit;
    }

    /** The paths of up to 100 unfinished nodes under the limit: first those at work or asleep, then their waiters. */
    public List<String> unfinished() {
        return unfinished;
    }
}
