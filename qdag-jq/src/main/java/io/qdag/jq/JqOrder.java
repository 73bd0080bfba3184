package io.qdag.jq;

import io.qdag.api.value.Budget;
import io.qdag.jq.value.Meter;
import io.qdag.jq.value.Ordering;
import java.util.Comparator;
import tools.jackson.databind.JsonNode;

/** The order of jq's {@code sort}: null, false, true, numbers, text, arrays, objects. */
public final class JqOrder {
    private JqOrder() {}

    /** A comparator for one thread, whose work answers to a budget. */
    public static Comparator<JsonNode> comparator(Budget budget) {
        var meter = new Meter(budget);
        return (left, right) -> {
            meter.tick();
            return Ordering.compare(left, right, meter);
        };
    }
}
