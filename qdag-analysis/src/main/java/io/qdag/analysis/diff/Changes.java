package io.qdag.analysis.diff;

import io.qdag.api.value.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What became of each graph that an edit affects, in the order of their names. */
public record Changes(List<OfGraph> graphs) {
    /** What the cases show of one graph. */
    public enum Verdict {
        CHANGED("changed"),
        NOT_JUDGED("could not be judged"),
        UNCHANGED("no change in its cases"),
        /** It has no case, but every edit in it ran in a caller's. */
        SEE_CALLERS("judged through its callers"),
        ADDED("new"),
        REMOVED("removed");

        private final String text;

        Verdict(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    /**
     * One graph.
     *
     * @param edited false if it is affected only through a graph that it calls
     * @param doubts what no case shows
     */
    public record OfGraph(
            String name, String owner, boolean edited, Verdict verdict, List<OfCase> cases, List<String> doubts) {}

    /**
     * One case.
     *
     * @param parting the path of the first node that differs
     * @param doubts why the case cannot show all that the edit does
     */
    public record OfCase(String name, @Nullable String parting, List<Movement> movements, List<String> doubts) {}

    /**
     * One row or value that differs.
     *
     * @param change such as {@code +12.5%} or {@code added}; may be empty
     */
    public record Movement(String place, String before, String after, String change) {}

    public boolean any(Verdict verdict) {
        return graphs.stream().anyMatch(graph -> graph.verdict() == verdict);
    }

    public JsonNode toJson() {
        return Json.of(this);
    }
}
