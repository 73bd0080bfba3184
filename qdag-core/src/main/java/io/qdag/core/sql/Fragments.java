package io.qdag.core.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.qdag.api.error.QdagException;
import io.qdag.api.sql.SqlLexer;
import io.qdag.api.sql.SqlLexicon;
import io.qdag.api.sql.SqlToken;
import io.qdag.api.value.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * The statements of a template that has {@code {{! }}} placeholders. Fragments are spliced in first and the result is
 * compiled like a template of its own, so every rule holds for what is really sent. That is kept for each set of texts.
 */
final class Fragments {
    private static final int MOST_KEPT = 256;
    private static final int MOST_GUESSED = 4;

    private final Lexemes template;
    private final SqlLexicon lexicon;
    private final List<Placeholder> fragments;
    private final boolean askCalcite;
    private final Cache<List<String>, Statement> statements =
            Caffeine.newBuilder().maximumSize(MOST_KEPT).executor(Runnable::run).build();

    Fragments(Lexemes template, SqlLexicon lexicon, List<Placeholder> fragments, boolean askCalcite) {
        this.template = template;
        this.lexicon = lexicon;
        this.fragments = fragments;
        this.askCalcite = askCalcite;
    }

    Statement statement(JsonNode[] values) {
        var texts = new ArrayList<String>(fragments.size());
        for (Placeholder fragment : fragments) {
            JsonNode value = values[fragment.index()];
            if (!value.isString()) {
                throw fragment.invalid("takes text, but got " + Json.kind(value) + ".");
            }
            texts.add(value.stringValue());
        }
        return statements.get(texts, this::compile);
    }

    private Statement compile(List<String> texts) {
        for (int index = 0; index < texts.size(); index++) {
            check(fragments.get(index), texts.get(index));
        }
        var others = new ArrayDeque<Placeholder>();
        String spliced = template.text(0, template.size(), placeholder -> {
            if (placeholder.form() == Placeholder.Form.FRAGMENT) {
                return spaced(texts.get(fragments.indexOf(placeholder)));
            }
            others.add(placeholder);
            return "{{}}";
        });
        try {
            Lexemes sql = TemplateScanner.scan(spliced, lexicon, (_, _) -> false, (_, _) -> others.remove());
            Statement statement = StatementCompiler.compile(sql);
            Optional<SqlSyntax.Fault> fault = askCalcite
                    ? SqlSyntax.fault(sql.asStandard(lexicon).text(0, sql.size(), CompiledTemplate::standIn))
                    : Optional.empty();
            if (fault.isPresent() && calciteReadsTemplate()) {
                throw refused(
                        fragments.getFirst(),
                        "the statement does not parse with it",
                        fault.get().message() + " in: " + spliced);
            }
            return statement;
        } catch (TemplateException failure) {
            throw refused(
                    fragments.getFirst(),
                    "the statement breaks a rule with it",
                    failure.getMessage() + " In: " + spliced);
        }
    }

    private void check(Placeholder fragment, String text) {
        var lexemes = new ArrayList<Lexeme>();
        for (SqlToken token = SqlLexer.next(text, 0, lexicon);
                token != null;
                token = SqlLexer.next(text, token.end(), lexicon)) {
            String fault = switch (token.kind()) {
                case COMMENT -> "it holds a comment";
                case UNCLOSED -> "its quotes are not balanced, or it opens a comment";
                default -> token.is(";") ? "it holds a semicolon" : null;
            };
            if (fault != null) {
                throw refused(fragment, fault, text);
            }
            lexemes.add(new Lexeme("", token, null));
        }
        if (text.contains("{{")) {
            throw refused(fragment, "it holds a placeholder, and those are not filled in twice", text);
        }
        try {
            StatementRules.checkBrackets(lexemes);
        } catch (TemplateException _) {
            throw refused(fragment, "its brackets are not balanced", text);
        }
    }

    /** A fragment may finish a name, but a symbol at its edge must not pair with a neighbour, as two minuses would. */
    private static String spaced(String text) {
        return text.isEmpty()
                ? " "
                : (isEdgeSafe(text.charAt(0)) ? "" : " ")
                        + text
                        + (isEdgeSafe(text.charAt(text.length() - 1)) ? "" : " ");
    }

    private static boolean isEdgeSafe(char edge) {
        return "-/*'\"`{$".indexOf(edge) < 0;
    }

    /** Whether Calcite takes the template with each fragment as a name or as nothing. If not, it cannot judge it. */
    private boolean calciteReadsTemplate() {
        int guesses = 1 << Math.min(fragments.size(), MOST_GUESSED);
        Lexemes standard = template.asStandard(lexicon);
        return IntStream.range(0, guesses)
                .mapToObj(guess -> standard.text(0, standard.size(), placeholder -> standIn(placeholder, guess)))
                .anyMatch(sql -> SqlSyntax.fault(sql).isEmpty());
    }

    /** A guess has one bit for each fragment, which is set if that one is taken to be nothing. */
    private String standIn(Placeholder placeholder, int guess) {
        boolean isNothing = placeholder.form() == Placeholder.Form.FRAGMENT
                && (guess >> fragments.indexOf(placeholder) % MOST_GUESSED & 1) == 1;
        return isNothing ? "" : CompiledTemplate.standIn(placeholder);
    }

    private static QdagException refused(Placeholder fragment, String cause, String detail) {
        return fragment.expression()
                .invalid("A {{! }} fragment was refused: " + cause + ".")
                .withDetail(detail);
    }
}
