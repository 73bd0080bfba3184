package io.qdag.core.sql;

import io.qdag.api.sql.SqlToken;
import io.qdag.core.expression.Misreadings;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/** What makes lexemes one read-only statement in which every value has a place of its own. */
final class StatementRules {
    private static final Set<String> OPENINGS = Set.of("SELECT", "WITH", "VALUES", "FROM", "TABLE", "PIVOT", "UNPIVOT");
    private static final Set<String> KEYED = Set.of("ORDER", "GROUP", "PARTITION");
    private static final Set<String> AFTER_KEY = Set.of(",", "ASC", "DESC", "NULLS");
    private static final Set<String> AFTER_KEYS = Set.of(
            ")",
            "HAVING",
            "ORDER",
            "LIMIT",
            "OFFSET",
            "FETCH",
            "WINDOW",
            "QUALIFY",
            "UNION",
            "EXCEPT",
            "INTERSECT",
            "ROWS",
            "RANGE",
            "OPTION");
    private static final String READ_ONLY = "A template is one read-only statement.";

    private StatementRules() {}

    static void check(Lexemes sql) throws TemplateException {
        int first = 0;
        while (sql.get(first).is("(")) {
            first++;
        }
        if (!sql.get(first).isAny(OPENINGS) && !sql.get(first).is(Placeholder.Form.FRAGMENT)) {
            throw new TemplateException(
                    sql.get(first),
                    READ_ONLY,
                    sql.get(first).is("SET")
                            ? "Give Pinot's query options under 'options'."
                            : "Start it with SELECT or WITH.");
        }
        checkBrackets(sql.all());
        for (int index = 0; index < sql.size(); index++) {
            Lexeme lexeme = sql.get(index);
            if (lexeme.is(";") || writes(sql, index)) {
                throw new TemplateException(lexeme, READ_ONLY, null);
            }
            if (lexeme.is(Placeholder.Form.VALUE) || lexeme.is(Placeholder.Form.NAME)) {
                checkNeighbours(sql, index);
            }
            if (lexeme.is("BY") && sql.get(index - 1).isAny(KEYED)) {
                checkKeys(sql, index + 1);
            }
            if (lexeme.token().kind() == SqlToken.Kind.NUMBER) {
                checkNotADate(sql, index);
            }
        }
    }

    static void checkBrackets(List<Lexeme> lexemes) throws TemplateException {
        var open = new ArrayDeque<Lexeme>();
        for (Lexeme lexeme : lexemes) {
            if (lexeme.nesting() > 0) {
                open.push(lexeme);
            } else if (lexeme.nesting() < 0
                    && (open.isEmpty()
                            || "([{".indexOf(open.pop().token().text())
                                    != ")]}".indexOf(lexeme.token().text()))) {
                throw new TemplateException(lexeme, "This bracket closes nothing of its kind.", null);
            }
        }
        if (!open.isEmpty()) {
            throw new TemplateException(open.getFirst(), "This bracket is never closed.", null);
        }
    }

    /** Finds a write after or inside a WITH, while a column may still be called {@code update}. */
    private static boolean writes(Lexemes sql, int index) {
        Lexeme lexeme = sql.get(index);
        boolean startsStatement =
                sql.get(index - 1).is("(") || sql.get(index - 1).is(")");
        return (lexeme.is("INTO")
                        && !sql.get(index - 1).is(".")
                        && !sql.get(index - 1).is("AS"))
                || (startsStatement && lexeme.is("DELETE") && sql.get(index + 1).is("FROM"))
                || (startsStatement
                        && lexeme.is("UPDATE")
                        && IntStream.rangeClosed(2, 8)
                                .anyMatch(ahead -> sql.get(index + ahead).is("SET")));
    }

    /** Next to a word or quote, a literal could become part of it, or change its escapes as after {@code E}. */
    private static void checkNeighbours(Lexemes sql, int index) throws TemplateException {
        Lexeme lexeme = sql.get(index);
        Lexeme before = sql.get(index - 1);
        Lexeme after = sql.get(index + 1);
        if ((lexeme.gap().isEmpty()
                        && (joins(before)
                                || (before.is("&") && sql.get(index - 2).is("U"))))
                || (after.gap().isEmpty() && joins(after))) {
            throw new TemplateException(
                    lexeme,
                    "A placeholder gives a whole value or name, so it cannot touch a word, a quote or another placeholder.",
                    "Put a space between them, or build the whole name in jq: {{# \"events_\" + ... }}.");
        }
        if (before.is("IN") && lexeme.is(Placeholder.Form.VALUE) && !after.is(")")) {
            throw new TemplateException(lexeme, "A list after IN needs brackets.", "Write IN ({{ ... }}).");
        }
    }

    /** A value as a key is one constant for all rows, and some engines accept that and neither sort nor group. */
    private static void checkKeys(Lexemes sql, int first) throws TemplateException {
        for (int index = first; index < sql.size() && !sql.get(index).isAny(AFTER_KEYS); index++) {
            Lexeme after = sql.get(index + 1);
            if (sql.get(index).nesting() > 0) {
                index = sql.closing(index);
            } else if (sql.get(index).is(Placeholder.Form.VALUE)
                    && (index == first || sql.get(index - 1).is(","))
                    && (index + 1 == sql.size()
                            || after.isAny(AFTER_KEY)
                            || after.isAny(AFTER_KEYS)
                            || after.is(Placeholder.Form.FRAGMENT))) {
                throw new TemplateException(
                        sql.get(index),
                        "This gives a value, which is the same for every row, so it would neither sort nor group them.",
                        "To choose a column, write {{# ... }}.");
            }
        }
    }

    private static void checkNotADate(Lexemes sql, int index) throws TemplateException {
        var text = new StringBuilder(sql.get(index).token().text());
        for (int next = index + 1; next < Math.min(index + 5, sql.size()); next++) {
            text.append(sql.get(next).gap()).append(sql.get(next).token().text());
        }
        Matcher date = Misreadings.BARE_DATE.matcher(text);
        if (date.lookingAt()) {
            throw new TemplateException(
                    sql.get(index),
                    "SQL would read " + date.group() + " as a number.",
                    "A date needs single quotes: '" + date.group() + "'.");
        }
    }

    private static boolean joins(Lexeme neighbour) {
        return neighbour.placeholder() != null || neighbour.token().kind() != SqlToken.Kind.SYMBOL;
    }
}
