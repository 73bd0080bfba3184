package io.qdag.api.source;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A source's answer.
 *
 * @param incompleteness why the value may lack something; given only where the request said that would do
 */
public record Reply(JsonNode value, @Nullable String incompleteness) {
    public static Reply complete(JsonNode value) {
        return new Reply(value, null);
    }
}
