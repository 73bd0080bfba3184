package io.qdag.sketches;

import io.qdag.api.function.ExpressionFunction;
import io.qdag.api.function.FunctionLibrary;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The sketch functions. Listing them loads nothing of DataSketches; a family's first call does. */
public final class SketchFunctions implements FunctionLibrary {
    private enum Operation {
        OF,
        UNION,
        ESTIMATE,
        INTERSECT,
        DIFFERENCE,
        SUM,
        EVAL
    }

    @Override
    public List<ExpressionFunction> functions() {
        var functions = new ArrayList<ExpressionFunction>();
        for (Family family : Family.values()) {
            functions.add(new SketchFunction(family, Operation.OF, 0));
            functions.add(new SketchFunction(family, Operation.OF, 1));
            functions.add(new SketchFunction(family, Operation.UNION, 0));
            functions.add(new SketchFunction(family, Operation.UNION, 1));
            functions.add(new SketchFunction(family, Operation.ESTIMATE, 0));
        }
        for (Family family : List.of(Family.THETA, Family.TUPLE)) {
            functions.add(new SketchFunction(family, Operation.INTERSECT, 0));
            functions.add(new SketchFunction(family, Operation.DIFFERENCE, 0));
        }
        functions.add(new SketchFunction(Family.TUPLE, Operation.SUM, 0));
        functions.add(new SketchFunction(Family.THETA, Operation.EVAL, 2));
        return functions;
    }

    private record SketchFunction(Family family, Operation operation, int arity) implements ExpressionFunction {
        @Override
        public String name() {
            return String.join("_", family.name(), operation.name()).toLowerCase(Locale.ROOT);
        }

        @Override
        public JsonNode apply(JsonNode input, List<JsonNode> arguments, Budget budget) {
            try {
                return switch (operation) {
                    case OF -> sketches().of(array(input), size(arguments).orElse(Sketches.DEFAULT_LG_K), budget);
                    case UNION -> sketches().union(array(input), size(arguments), budget);
                    case ESTIMATE -> sketches().estimate(input).toJson();
                    case INTERSECT -> sets().intersect(someOf(input), budget);
                    case DIFFERENCE -> sets().difference(someOf(input), budget);
                    case SUM -> TupleSketches.sum(input);
                    case EVAL -> CohortExpression.evaluate(input, arguments.get(0), arguments.get(1), budget);
                };
            } catch (IllegalArgumentException refusal) {
                throw new IllegalArgumentException(name() + ": " + refusal.getMessage(), refusal);
            }
        }

        private Sketches sketches() {
            return switch (family) {
                case THETA, TUPLE -> sets();
                case HLL -> new HllSketches();
                case CPC -> new CpcSketches();
            };
        }

        private Sketches.Sets sets() {
            return family == Family.THETA ? new ThetaSketches() : new TupleSketches();
        }

        private static OptionalInt size(List<JsonNode> arguments) {
            if (arguments.isEmpty()) {
                return OptionalInt.empty();
            }
            JsonNode lgK = arguments.getFirst();
            if (!lgK.canConvertToInt() || lgK.intValue() < Sketches.LEAST_LG_K || lgK.intValue() > Sketches.MOST_LG_K) {
                throw new IllegalArgumentException("lgK is a whole number from " + Sketches.LEAST_LG_K + " to "
                        + Sketches.MOST_LG_K + ", not " + Json.preview(lgK) + ".");
            }
            return OptionalInt.of(lgK.intValue());
        }

        private static ArrayNode array(JsonNode input) {
            if (input instanceof ArrayNode array) {
                return array;
            }
            throw new IllegalArgumentException("The input must be an array, not " + Json.kind(input) + ".");
        }

        private static ArrayNode someOf(JsonNode input) {
            if (array(input).isEmpty()) {
                throw new IllegalArgumentException("The array must hold at least one sketch.");
            }
            return array(input);
        }
    }
}
