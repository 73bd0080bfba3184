package io.qdag.api.sql;

import io.qdag.api.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits SQL into tokens, so that quotes and comments are never mistaken for structure. It takes any text, since no
 * parser reads every dialect. A quote is escaped by doubling it; a backslash escapes only in {@code E'...'}.
 */
public final class SqlLexer {
    private SqlLexer() {}

    /** All tokens but comments. */
    public static List<SqlToken> tokens(String sql) {
        var tokens = new ArrayList<SqlToken>();
        for (SqlToken token = next(sql, 0); token != null; token = next(sql, token.end())) {
            if (token.kind() != Kind.COMMENT) {
                tokens.add(token);
            }
        }
        return tokens;
    }

    /** The first token at or after a position, or null if only white space is left. */
    public static @Nullable SqlToken next(String sql, int from) {
        int start = from;
        while (start < sql.length() && Character.isWhitespace(sql.charAt(start))) {
            start++;
        }
        if (start >= sql.length()) {
            return null;
        }
        char first = sql.charAt(start);
        if (first == '\'' || first == '"' || first == '`') {
            return token(first == '\'' ? Kind.STRING : Kind.QUOTED_NAME, sql, start, quoteEnd(sql, start, false));
        }
        if ((first == 'E' || first == 'e') && sql.startsWith("'", start + 1)) {
            return token(Kind.STRING, sql, start, quoteEnd(sql, start + 1, true));
        }
        if (sql.startsWith("--", start)) {
            int end = start;
            while (end < sql.length() && sql.charAt(end) != '\n' && sql.charAt(end) != '\r') {
                end++;
            }
            return token(Kind.COMMENT, sql, start, end);
        }
        if (sql.startsWith("/*", start)) {
            int close = sql.indexOf("*/", start + 2);
            return token(Kind.COMMENT, sql, start, close < 0 ? -1 : close + 2);
        }
        if (first >= '0' && first <= '9') {
            return token(Kind.NUMBER, sql, start, numberEnd(sql, start));
        }
        int end = start;
        while (end < sql.length() && isWordPart(sql.charAt(end))) {
            end++;
        }
        return end == start ? token(Kind.SYMBOL, sql, start, start + 1) : word(sql, start, end);
    }

    /** A word, unless it opens a dollar-quoted string: {@code $$...$$} or {@code $tag$...$tag$}. */
    private static SqlToken word(String sql, int start, int end) {
        int secondDollar = sql.charAt(start) == '$' ? sql.indexOf('$', start + 1, end) : -1;
        if (secondDollar < 0) {
            return token(Kind.WORD, sql, start, end);
        }
        String tag = sql.substring(start, secondDollar + 1);
        int close = sql.indexOf(tag, secondDollar + 1);
        return token(Kind.STRING, sql, start, close < 0 ? -1 : close + tag.length());
    }

    private static int quoteEnd(String sql, int open, boolean backslashEscapes) {
        char quote = sql.charAt(open);
        int at = open + 1;
        while (at < sql.length()) {
            char current = sql.charAt(at);
            if (current == quote && (at + 1 == sql.length() || sql.charAt(at + 1) != quote)) {
                return at + 1;
            }
            at += current == quote || (backslashEscapes && current == '\\') ? 2 : 1;
        }
        return -1;
    }

    private static int numberEnd(String sql, int start) {
        int end = start;
        while (end < sql.length()) {
            char current = sql.charAt(end);
            boolean exponentSign = (current == '+' || current == '-')
                    && Character.toLowerCase(sql.charAt(end - 1)) == 'e'
                    && end + 1 < sql.length()
                    && Character.isDigit(sql.charAt(end + 1));
            if (!Character.isLetterOrDigit(current) && current != '.' && current != '_' && !exponentSign) {
                break;
            }
            end++;
        }
        return end;
    }

    private static boolean isWordPart(char character) {
        return Character.isLetterOrDigit(character) || character == '_' || character == '$';
    }

    private static SqlToken token(Kind kind, String sql, int start, int end) {
        return end < 0
                ? new SqlToken(Kind.UNCLOSED, sql.substring(start), start, sql.length())
                : new SqlToken(kind, sql.substring(start, end), start, end);
    }
}
