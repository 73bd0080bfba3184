package io.qdag.api.node;

import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * Text with {@code {{ jq }}} placeholders. The node says how a value is written, since only it knows the escaping that
 * keeps the value in its place.
 *
 * @param literals the text before each placeholder, and then the text after the last
 */
public record TextTemplate(List<String> literals, List<Expression> placeholders) {
    public static final TextTemplate EMPTY = new TextTemplate(List.of(""), List.of());

    public TextTemplate {
        if (literals.size() != placeholders.size() + 1) {
            throw new IllegalArgumentException("A template has one more literal than it has placeholders.");
        }
        literals = List.copyOf(literals);
        placeholders = List.copyOf(placeholders);
    }

    /**
     * Evaluates the placeholders and joins the parts.
     *
     * @param writer gives a value's text, or throws {@link IllegalArgumentException} with the reason that it has none,
     *     which is reported at the placeholder
     */
    public String bind(Inputs inputs, Function<JsonNode, String> writer, JsonNode... extraVariables) {
        var text = new StringBuilder(literals.getFirst());
        for (int index = 0; index < placeholders.size(); index++) {
            text.append(placeholders.get(index).evaluateAs(writer, inputs, extraVariables))
                    .append(literals.get(index + 1));
        }
        return text.toString();
    }
}
