package io.qdag.sketches;

import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Hands keys to a sketch as the Java types that Pinot would, since the type decides the hash. */
record Keys(Consumer<String> text, LongConsumer whole, DoubleConsumer fraction) {
    static final int PER_CHECKPOINT = 4096;

    void addAll(ArrayNode keys, Budget budget) {
        for (int index = 0; index < keys.size(); index++) {
            if (index % PER_CHECKPOINT == 0) {
                budget.checkpoint();
            }
            add(keys.get(index));
        }
    }

    void add(JsonNode key) {
        if (key.isString()) {
            text.accept(key.stringValue());
        } else if (key.canConvertToLong()) {
            whole.accept(key.longValue());
        } else if (key.isNumber() && key.canConvertToExactIntegral()) {
            throw new IllegalArgumentException("A whole key must fit in 64 bits; give larger ones as text.");
        } else if (key.isNumber()) {
            fraction.accept(key.doubleValue());
        } else if (!key.isNull()) {
            throw new IllegalArgumentException("A key is text or a number, not " + Json.kind(key) + ".");
        }
    }
}
