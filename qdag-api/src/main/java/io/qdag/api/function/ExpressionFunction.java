package io.qdag.api.function;

import io.qdag.api.value.Budget;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A jq function with one result, found by {@code ServiceLoader}. It must be pure and thread-safe. */
public interface ExpressionFunction {
    String name();

    int arity();

    /**
     * Computes the result. As with jq's {@code $name} parameters, it is called for each combination of the arguments'
     * values.
     *
     * @throws IllegalArgumentException to raise a jq error, which {@code try} can catch, with this message
     */
    JsonNode apply(JsonNode input, List<JsonNode> arguments, Budget budget);
}
