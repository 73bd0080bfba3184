package io.qdag.core.node;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.node.Expression;
import io.qdag.api.node.Node;
import io.qdag.api.node.NodeSpec;
import io.qdag.api.node.NodeType;
import io.qdag.api.node.Step;
import io.qdag.api.value.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** {@code CONDITIONAL}. */
public final class ConditionalNodeType implements NodeType {
    @Override
    public String name() {
        return "CONDITIONAL";
    }

    @Override
    public String description() {
        return "The value of one of two nodes; the other never runs.";
    }

    @Override
    public List<Field> fields() {
        return List.of(
                Field.required("if", Shape.Plain.EXPRESSION, "Gives true, false or null, which counts as false."),
                Field.required("then", Shape.Plain.TEXT, "The node to take if it is true."),
                Field.required("else", Shape.Plain.TEXT, "The node to take if it is not."));
    }

    @Override
    public Node compile(NodeSpec spec) {
        Expression condition = spec.expression(spec.get("if"));
        var whenTrue = new Step.Follow(spec.branch(spec.get("then")));
        var whenFalse = new Step.Follow(spec.branch(spec.get("else")));
        return Node.pure(inputs -> {
            JsonNode verdict = condition.evaluate(inputs);
            if (!verdict.isBoolean() && !verdict.isNull()) {
                throw condition
                        .invalid("'if' must give a boolean or null, not " + Json.kind(verdict) + ".")
                        .withHint("Compare it, as in 'length > 0' or '. != null'.");
            }
            return verdict.asBoolean(false) ? whenTrue : whenFalse;
        });
    }
}
