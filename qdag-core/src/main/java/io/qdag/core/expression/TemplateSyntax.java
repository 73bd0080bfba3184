package io.qdag.core.expression;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.node.Expression;
import io.qdag.api.node.TextTemplate;
import io.qdag.core.yaml.Problems;
import io.qdag.core.yaml.Yaml;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.OptionalInt;
import java.util.function.Function;

/** Finds the jq that stands between double braces in other text. */
public final class TemplateSyntax {
    public static final String UNCLOSED = "This placeholder is never closed.";
    public static final String UNCLOSED_HINT = "End it with }}, and check its quotes and braces.";

    private TemplateSyntax() {}

    /** Compiles a template of plain text, whose placeholders all give values. A faulty one is reported and empty. */
    public static TextTemplate compileText(
            Yaml.Scalar written, Function<MappedText, Expression> compiler, Problems problems) {
        String text = written.text();
        var literals = new ArrayList<String>();
        var placeholders = new ArrayList<Expression>();
        int end = 0;
        for (int start = text.indexOf("{{"); start >= 0; start = text.indexOf("{{", end)) {
            literals.add(text.substring(end, start));
            end = placeholderEnd(text, start).orElse(-1);
            if (end < 0) {
                problems.error(ErrorCode.INVALID_TEMPLATE, written.span(start, start + 2), UNCLOSED, UNCLOSED_HINT);
                return TextTemplate.EMPTY;
            }
            String jq = text.substring(start + 2, end - 2).stripLeading();
            if (jq.startsWith("#") || jq.startsWith("?") || jq.startsWith("!")) {
                problems.error(
                        ErrorCode.INVALID_TEMPLATE,
                        written.span(start, end),
                        "Only SQL has {{" + jq.charAt(0) + " }} placeholders.",
                        "Write {{ ... }}.");
                return TextTemplate.EMPTY;
            }
            int from = end - 2 - jq.length();
            placeholders.add(compiler.apply(
                    MappedText.of(written, from, from + jq.stripTrailing().length())));
        }
        literals.add(text.substring(end));
        return new TextTemplate(literals, placeholders);
    }

    /** The position after the first pair of closing braces that is outside jq's own braces and strings. */
    public static OptionalInt placeholderEnd(String template, int start) {
        var open = new ArrayDeque<Character>();
        for (int at = start + 2; at < template.length(); at++) {
            char current = template.charAt(at);
            char innermost = open.isEmpty() ? ' ' : open.getFirst();
            if (innermost == '"') {
                if (current == '"') {
                    open.pop();
                } else if (current == '\\') {
                    at++;
                    if (template.startsWith("(", at)) {
                        open.push('(');
                    }
                }
            } else if (open.isEmpty() && template.startsWith("}}", at)) {
                return OptionalInt.of(at + 2);
            } else if (current == '"' || current == '{' || (current == '(' && innermost == '(')) {
                open.push(current);
            } else if ((current == '}' && innermost == '{') || (current == ')' && innermost == '(')) {
                open.pop();
            }
        }
        return OptionalInt.empty();
    }
}
