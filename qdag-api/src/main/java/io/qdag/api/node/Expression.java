package io.qdag.api.node;

import io.qdag.api.error.QdagException;
import tools.jackson.databind.JsonNode;

/** Compiled jq that yields exactly one value, or fails with its place in the file. */
public interface Expression {
    /** Evaluates with {@code .} as the graph's input, and the extra variables in the order they were named. */
    JsonNode evaluate(Inputs inputs, JsonNode... extraVariables);

    /** Evaluates a {@link NodeSpec#rowExpression}. */
    JsonNode evaluateOn(JsonNode row, Inputs inputs);

    /** An error, placed at this expression, for a value that the node cannot use. */
    QdagException invalid(String message);
}
