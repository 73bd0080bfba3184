package io.qdag.api.sql;

import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * One statement with its placeholders filled. It has no final semicolon, and does not end in a comment.
 *
 * @param parameters a scalar for each {@code ?}, in dialects that bind them
 */
public record BoundSql(String text, List<JsonNode> parameters) {
    public static BoundSql of(String text) {
        return new BoundSql(text, List.of());
    }
}
