package io.qdag.core.sql;

import io.qdag.api.sql.SqlLexer;
import io.qdag.api.sql.SqlLexicon;
import io.qdag.api.sql.SqlToken;
import io.qdag.core.expression.Misreadings;
import io.qdag.core.expression.TemplateSyntax;
import java.util.ArrayList;
import java.util.function.BiPredicate;

/** Cuts a template into SQL tokens and placeholders. */
final class TemplateScanner {
    private TemplateScanner() {}

    /** Makes the placeholder that stands between two positions. */
    interface Placeholders {
        Placeholder at(int start, int end);
    }

    /**
     * The lexemes of a template, without a final semicolon or comment.
     *
     * @param folded whether the text between two positions was written on several lines
     */
    static Lexemes scan(
            String template, SqlLexicon lexicon, BiPredicate<Integer, Integer> folded, Placeholders placeholders)
            throws TemplateException {
        var lexemes = new ArrayList<Lexeme>();
        int gapStart = 0;
        SqlToken token = SqlLexer.next(template, 0, lexicon);
        while (token != null) {
            int end = token.end();
            if (template.startsWith("{{", token.start())) {
                end = placeholderEnd(template, token.start());
                lexemes.add(
                        Lexeme.of(template.substring(gapStart, token.start()), placeholders.at(token.start(), end)));
                gapStart = end;
            } else {
                if (token.kind() == SqlToken.Kind.COMMENT
                        && !token.text().startsWith("/*")
                        && folded.test(token.start(), end)) {
                    throw new TemplateException(
                            token.start(), end, Misreadings.FOLDED_COMMENT, Misreadings.FOLDED_COMMENT_HINT);
                }
                check(token, lexicon);
                if (token.kind() != SqlToken.Kind.COMMENT) {
                    lexemes.add(new Lexeme(template.substring(gapStart, token.start()), token, null));
                    gapStart = end;
                }
            }
            token = SqlLexer.next(template, end, lexicon);
        }
        while (!lexemes.isEmpty() && lexemes.getLast().is(";")) {
            lexemes.removeLast();
        }
        return new Lexemes(lexemes);
    }

    private static void check(SqlToken token, SqlLexicon lexicon) throws TemplateException {
        if (token.kind() == SqlToken.Kind.UNCLOSED) {
            throw new TemplateException(
                    token.start(),
                    token.start() + 1,
                    "This quote or comment is never closed.",
                    lexicon == SqlLexicon.GOOGLE
                            ? "To put a quote inside SQL text, write a backslash before it."
                            : "To put a quote inside SQL text, double it.");
        }
        int inner = token.text().indexOf("{{");
        if (inner >= 0) {
            int start = token.start() + inner;
            throw switch (token.kind()) {
                case COMMENT ->
                    new TemplateException(
                            start,
                            start + 2,
                            "A placeholder cannot stand inside a SQL comment.",
                            "Remove it from the comment.");
                case QUOTED_NAME ->
                    new TemplateException(
                            start,
                            start + 2,
                            "A placeholder cannot stand inside a quoted name.",
                            "Drop the quotes and write {{# ... }}, which adds its own.");
                default ->
                    new TemplateException(
                            start,
                            start + 2,
                            "A placeholder cannot stand inside a SQL string.",
                            "Drop the quotes: {{ ... }} adds its own. Join text in jq, as in {{ \"%\" + $QDAG_INPUT.name }}.");
            };
        }
        // Engines disagree on whether comments nest, so they would disagree on where the next value stands.
        if (token.kind() == SqlToken.Kind.COMMENT
                && token.text().startsWith("/*")
                && token.text().indexOf("/*", 2) >= 0) {
            throw new TemplateException(token.start(), token.start() + 2, "A comment cannot hold another.", null);
        }
    }

    private static int placeholderEnd(String template, int start) throws TemplateException {
        return TemplateSyntax.placeholderEnd(template, start)
                .orElseThrow(() ->
                        new TemplateException(start, start + 2, TemplateSyntax.UNCLOSED, TemplateSyntax.UNCLOSED_HINT));
    }
}
