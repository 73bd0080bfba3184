package io.qdag.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import java.time.Instant;
import java.util.Comparator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Shorthands for the tests. */
final class Jq {
    static final Instant NOW = Instant.parse("2024-03-10T08:00:00.5Z");
    static final JsonNode[] NO_VARIABLES = {};

    private Jq() {}

    static JqProgram compile(String text) {
        return JqCompiler.standard().compile(text);
    }

    static JqContext context(Budget budget) {
        return new JqContext(budget, NOW);
    }

    static JsonNode evaluate(String text, Budget budget) {
        return compile(text).evaluate(Json.nullValue(), NO_VARIABLES, context(budget));
    }

    static ArrayNode outputs(String text, JsonNode input, Budget budget) {
        ArrayNode outputs = Json.array();
        compile(text).run(input, NO_VARIABLES, context(budget), outputs::add);
        return outputs;
    }

    /** Checks {@code program => outputs}, or {@code program => ! message}, on null. */
    static void check(String example) {
        int arrow = example.lastIndexOf(" => ");
        String program = example.substring(0, arrow);
        String expected = example.substring(arrow + " => ".length());
        if (expected.startsWith("! ")) {
            assertThatThrownBy(() -> outputs(program, Json.nullValue(), Budget.UNLIMITED))
                    .isInstanceOf(JqException.class)
                    .hasMessage(expected.substring(2));
        } else {
            assertSame(outputs(program, Json.nullValue(), Budget.UNLIMITED), expected);
        }
    }

    /** Compares as JSON, with numbers by their exact value, and without the code under test. */
    static void assertSame(JsonNode actual, String expected) {
        Comparator<JsonNode> byValue = (a, b) ->
                a.isNumber() && b.isNumber() ? a.decimalValue().compareTo(b.decimalValue()) : a.equals(b) ? 0 : 1;
        assertThat(Json.parse(Json.write(actual)).equals(byValue, Json.parse(expected)))
                .as("%s should be %s", actual, expected)
                .isTrue();
    }
}
