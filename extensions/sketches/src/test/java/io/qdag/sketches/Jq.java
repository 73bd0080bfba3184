package io.qdag.sketches;

import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import io.qdag.jq.JqCompiler;
import io.qdag.jq.JqContext;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Evaluates jq with the sketch functions. */
final class Jq {
    private static final JqCompiler COMPILER = JqCompiler.standard().withFunctions(new SketchFunctions().functions());

    private Jq() {}

    static JsonNode value(String program, Object input) {
        return COMPILER.compile(program)
                .evaluate(Json.of(input), new JsonNode[0], new JqContext(Budget.UNLIMITED, Instant.EPOCH));
    }

    static String text(String program) {
        return text(program, Map.of());
    }

    static String text(String program, Object input) {
        return Json.write(value(program, input));
    }

    static String error(String program, Object input) {
        return value("try (" + program + " | \"no error\") catch .", input).stringValue();
    }

    static String base64(byte[] image) {
        return Base64.getEncoder().encodeToString(image);
    }
}
