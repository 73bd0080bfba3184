package io.qdag.core.node.join;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.node.Dependency;
import io.qdag.api.node.Node;
import io.qdag.api.node.NodeSpec;
import io.qdag.api.node.NodeType;
import java.util.List;
import java.util.Set;

/** {@code JOIN}. */
public final class JoinNodeType implements NodeType {
    @Override
    public String name() {
        return "JOIN";
    }

    @Override
    public String description() {
        return "The join of its dependencies, in their order, on columns of the same names.";
    }

    @Override
    public List<Field> fields() {
        return List.of(
                Field.required("keys", Shape.oneOrMore(Shape.Plain.TEXT), "The columns to match."),
                Field.optional(
                        "how",
                        Shape.choice("inner", "left", "right", "full"),
                        "Which unmatched rows are kept; inner, none, by default."));
    }

    @Override
    public Node compile(NodeSpec spec) {
        List<Dependency> dependencies =
                spec.get("dependencies").items().stream().map(spec::dependency).toList();
        if (dependencies.size() < 2) {
            spec.get("dependencies").reject("A JOIN lists two or more tables, in order, under 'dependencies'.", null);
        }
        List<String> keys = spec.get("keys").texts();
        if (keys.isEmpty() || Set.copyOf(keys).size() < keys.size()) {
            spec.get("keys").reject("'keys' lists one or more columns, each once.", null);
        }
        String how = spec.get("how").text("inner");
        var join =
                new HashJoin(keys, how.equals("left") || how.equals("full"), how.equals("right") || how.equals("full"));
        return new Join(dependencies, join, Set.of());
    }
}
