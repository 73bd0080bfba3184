package io.qdag.testkit.file;

import io.qdag.api.RunRequest;
import io.qdag.api.error.ErrorCode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A request, and what stands in for the outside world while it runs.
 *
 * @param node the node to evaluate in place of the graph's target
 * @param mocks values by node path
 * @param tables by name, rows or the path of a file
 * @param failures by node path
 */
public record Scenario(
        RunRequest request,
        @Nullable String node,
        Map<String, JsonNode> mocks,
        Map<String, JsonNode> tables,
        Map<String, Failure> failures) {
    /**
     * An injected fault.
     *
     * @param times how many attempts fail, transiently; null if the node fails for good
     */
    public record Failure(
            ErrorCode code, String message, @Nullable Integer times) {}

    /** A request with nothing standing in. */
    public static Scenario of(RunRequest request) {
        return new Scenario(request, null, Map.of(), Map.of(), Map.of());
    }

    public Scenario withRequest(RunRequest request) {
        return new Scenario(request, node, mocks, tables, failures);
    }

    public Scenario withNode(@Nullable String node) {
        return new Scenario(request, node, mocks, tables, failures);
    }

    public Scenario withMock(String path, JsonNode value) {
        return new Scenario(request, node, with(mocks, path, value), tables, failures);
    }

    public Scenario withTable(String name, JsonNode rowsOrFile) {
        return new Scenario(request, node, mocks, with(tables, name, rowsOrFile), failures);
    }

    public Scenario withFailure(String path, Failure failure) {
        return new Scenario(request, node, mocks, tables, with(failures, path, failure));
    }

    private static <V> Map<String, V> with(Map<String, V> map, String key, V value) {
        var copy = new LinkedHashMap<>(map);
        copy.put(key, value);
        return Collections.unmodifiableMap(copy);
    }
}
