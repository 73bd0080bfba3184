package io.qdag.jq.value;

import tools.jackson.databind.JsonNode;

/** The operators that combine two values. */
public enum Operator {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%"),
    EQUAL("=="),
    NOT_EQUAL("!="),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">="),
    /** What {@code //=} does. */
    OTHERWISE("//"),
    /** What {@code =} does. */
    REPLACE("");

    private final String symbol;

    Operator(String symbol) {
        this.symbol = symbol;
    }

    public static Operator of(String symbol) {
        for (Operator operator : values()) {
            if (operator.symbol.equals(symbol)) {
                return operator;
            }
        }
        throw new IllegalArgumentException(symbol);
    }

    public boolean isComparison() {
        return compareTo(EQUAL) >= 0 && compareTo(AT_LEAST) <= 0;
    }

    public JsonNode apply(JsonNode left, JsonNode right, Meter meter) {
        return switch (this) {
            case ADD -> Arithmetic.add(left, right, meter);
            case SUBTRACT -> Arithmetic.subtract(left, right, meter);
            case MULTIPLY -> Arithmetic.multiply(left, right, meter);
            case DIVIDE -> Arithmetic.divide(left, right, meter);
            case REMAINDER -> Arithmetic.remainder(left, right, meter);
            case EQUAL -> Values.bool(Ordering.equal(left, right, meter));
            case NOT_EQUAL -> Values.bool(!Ordering.equal(left, right, meter));
            case LESS -> Values.bool(order(left, right, meter) < 0);
            case AT_MOST -> Values.bool(order(left, right, meter) <= 0);
            case GREATER -> Values.bool(order(left, right, meter) > 0);
            case AT_LEAST -> Values.bool(order(left, right, meter) >= 0);
            case OTHERWISE -> Values.isTrue(left) ? left : right;
            case REPLACE -> right;
        };
    }

    /** Like {@link #apply}, but it may change {@code left} if that is a draft, and may return one. */
    public JsonNode applyToDraft(JsonNode left, JsonNode right, Meter meter) {
        if (this == OTHERWISE && Values.isTrue(left)) {
            return left;
        }
        return switch (this) {
            case ADD -> Arithmetic.addToDraft(left, right, meter);
            case MULTIPLY ->
                left.isObject() && right.isObject()
                        ? Arithmetic.mergeIntoDraft(left, right, 0, meter)
                        : Arithmetic.multiply(left, right, meter);
            default -> Drafts.release(apply(left, right, meter));
        };
    }

    // jq holds that nan < nan, which a sort could not work with.
    private static int order(JsonNode left, JsonNode right, Meter meter) {
        int order = Ordering.compare(left, right, meter);
        return order == 0 && Numbers.isNaN(left) ? -1 : order;
    }
}
