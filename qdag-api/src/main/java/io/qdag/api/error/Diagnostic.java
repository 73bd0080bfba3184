package io.qdag.api.error;

import java.util.Comparator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One finding: where, what, and what to do next. */
public record Diagnostic(
        Severity severity,
        String code,
        @Nullable SourceSpan span,
        @Nullable String node,
        String message,
        @Nullable String hint) {
    /** Orders findings as they stand in the files. */
    public static final Comparator<Diagnostic> BY_POSITION = Comparator.comparing(
            Diagnostic::span,
            Comparator.nullsFirst(Comparator.comparing(SourceSpan::file)
                    .thenComparingInt(SourceSpan::line)
                    .thenComparingInt(SourceSpan::column)));

    private static final int EXCERPT_WIDTH = 140;

    /** An error stops a project from loading; a warning does not. */
    public enum Severity {
        ERROR,
        WARNING
    }

    /** The finding as a compiler would print it, with a caret under the place. */
    public String render() {
        var text = new StringBuilder();
        if (span != null) {
            text.append(span).append(": ");
        }
        text.append(severity.name().toLowerCase(Locale.ROOT))
                .append('[')
                .append(code)
                .append(']');
        if (node != null) {
            text.append(" in node '").append(node).append('\'');
        }
        if (span != null && !span.lineText().isBlank()) {
            appendExcerpt(text, span);
        }
        (hint == null ? message : message + "\n" + hint)
                .lines()
                .forEach(line -> text.append("\n  ").append(line));
        return text.toString();
    }

    private static void appendExcerpt(StringBuilder text, SourceSpan span) {
        String line = span.lineText();
        int caret = Math.min(span.column() - 1, line.length());
        // A generated graph may stand on one line; show the part around the place.
        int from = line.length() <= EXCERPT_WIDTH ? 0 : Math.max(0, caret - EXCERPT_WIDTH / 2);
        int to = Math.min(line.length(), from + EXCERPT_WIDTH);
        String number = Integer.toString(span.line());
        text.append("\n  ")
                .append(number)
                .append(" | ")
                .append(line.substring(from, to).replace('\t', ' '));
        text.append("\n  ").append(" ".repeat(number.length())).append(" | ");
        text.append(" ".repeat(line.codePointCount(from, caret)));
        text.append("^".repeat(Math.max(1, Math.min(span.length(), to - caret))));
    }
}
