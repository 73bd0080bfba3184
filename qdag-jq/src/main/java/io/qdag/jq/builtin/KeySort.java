package io.qdag.jq.builtin;

import io.qdag.jq.value.Meter;
import io.qdag.jq.value.Ordering;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A stable sort of positions by their keys. */
final class KeySort {
    private KeySort() {}

    static int[] order(JsonNode[] keys, Meter meter) {
        return IntStream.range(0, keys.length)
                .boxed()
                .sorted((a, b) -> {
                    meter.tick();
                    return Ordering.compare(keys[a], keys[b], meter);
                })
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
