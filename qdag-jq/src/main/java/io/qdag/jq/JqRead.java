package io.qdag.jq;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place that a program reads.
 *
 * @param variable a free variable's name without its {@code $}, or null for the program's input
 * @param keys the constant keys that follow it
 * @param start the offset of the {@code $name}, or of the first key that is read from the input
 */
public record JqRead(@Nullable String variable, List<String> keys, int start, int end) {
    public JqRead {
        keys = List.copyOf(keys);
    }
}
