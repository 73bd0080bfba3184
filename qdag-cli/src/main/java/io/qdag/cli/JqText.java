package io.qdag.cli;

import io.qdag.api.error.Diagnostic;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.InvalidProjectException;
import io.qdag.api.error.QdagException;
import io.qdag.api.error.SourceSpan;
import io.qdag.core.yaml.SourceFile;
import io.qdag.jq.JqCompileException;
import io.qdag.jq.JqCompiler;
import io.qdag.jq.JqProgram;
import io.qdag.jq.JqRead;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The program of {@code qdag jq}, with messages that point into it. */
record JqText(SourceFile file) {
    JqProgram compile(JqCompiler compiler) {
        try {
            return compiler.compile(file.text());
        } catch (JqCompileException refusal) {
            throw new InvalidProjectException(refusal.problems().stream()
                    .map(problem -> new QdagException(ErrorCode.INVALID_EXPRESSION, problem.message())
                            .withHint(problem.hint())
                            .at(span(problem.start(), problem.end()))
                            .toDiagnostic())
                    .toList());
        }
    }

    JsonNode[] variables(JqProgram compiled, Map<String, JsonNode> given) {
        if (given.keySet().containsAll(compiled.freeVariables())) {
            return compiled.freeVariables().stream().map(given::get).toArray(JsonNode[]::new);
        }
        throw new InvalidProjectException(compiled.reads().stream()
                .filter(read -> read.variable() != null && !given.containsKey(read.variable()))
                .map(this::undefined)
                .toList());
    }

    SourceSpan span(int start, int end) {
        return file.span(start, end);
    }

    private Diagnostic undefined(JqRead read) {
        return new QdagException(ErrorCode.UNKNOWN_VARIABLE, "$" + read.variable() + " is not defined.")
                .withHint("Give it a value with --arg or --argjson.")
                .at(span(read.start(), read.end()))
                .toDiagnostic();
    }
}
