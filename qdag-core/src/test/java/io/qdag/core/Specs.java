package io.qdag.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.qdag.api.error.Diagnostic;
import io.qdag.api.error.InvalidProjectException;
import io.qdag.api.error.QdagException;
import io.qdag.api.error.SourceSpan;
import io.qdag.api.value.Json;
import java.util.List;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** Short ways to state a graph and ask what it does. */
public final class Specs {
    private static final ObjectReader LENIENT = Json.mapper()
            .reader()
            .with(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .with(JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES);

    private Specs() {}

    /** JSON, with single quotes and bare keys allowed. */
    public static JsonNode json(String text) {
        return LENIENT.readTree(text);
    }

    /** The graph G of these nodes, whose target is the one called {@code out}. */
    public static String graph(String nodes) {
        return "name: G\ntarget: out\nnodes:\n" + nodes.indent(2);
    }

    public static EngineBuilder engine(String nodes) {
        return Engine.builder().graph(graph(nodes));
    }

    public static JsonNode run(String nodes) {
        return run(engine(nodes), "{}");
    }

    /** The result as it would be read back from its text, so that it equals an expectation written as JSON. */
    public static JsonNode run(EngineBuilder builder, String input) {
        try (Engine engine = builder.build()) {
            return Json.parse(Json.write(engine.run("G", json(input))));
        }
    }

    public static JsonNode rows(String nodes) {
        return run(nodes).get("data");
    }

    public static QdagException failure(String nodes) {
        return failure(engine(nodes), "{}");
    }

    public static QdagException failure(EngineBuilder builder, String input) {
        QdagException failure = catchThrowableOfType(QdagException.class, () -> run(builder, input));
        assertThat(failure).as("the run's failure").isNotNull();
        return failure;
    }

    public static InvalidProjectException refusal(EngineBuilder builder) {
        InvalidProjectException refusal = catchThrowableOfType(
                InvalidProjectException.class, () -> builder.build().close());
        assertThat(refusal).as("the load's failure").isNotNull();
        return refusal;
    }

    /** The one problem that loading finds. */
    public static Diagnostic problem(EngineBuilder builder) {
        List<Diagnostic> problems = refusal(builder).diagnostics();
        assertThat(problems).hasSize(1);
        return problems.getFirst();
    }

    /** The text that a problem's caret stands under. */
    public static String marked(Diagnostic problem) {
        SourceSpan span = problem.span();
        return span.lineText().substring(span.column() - 1, span.column() - 1 + span.length());
    }
}
