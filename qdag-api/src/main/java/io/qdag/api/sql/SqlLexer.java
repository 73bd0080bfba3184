package io.qdag.api.sql;

import io.qdag.api.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits SQL into tokens, so that quotes and comments are never mistaken for structure. It takes any text, since no
 * parser reads every dialect. Where no {@link SqlLexicon} is given, it is the standard one.
 */
public final class SqlLexer {
    private SqlLexer() {}

    /** All tokens but comments. */
    public static List<SqlToken> tokens(String sql) {
        return tokens(sql, SqlLexicon.STANDARD);
    }

    /** All tokens but comments. */
    public static List<SqlToken> tokens(String sql, SqlLexicon lexicon) {
        var tokens = new ArrayList<SqlToken>();
        for (SqlToken token = next(sql, 0, lexicon); token != null; token = next(sql, token.end(), lexicon)) {
            if (token.kind() != Kind.COMMENT) {
                tokens.add(token);
            }
        }
        return tokens;
    }

    /** The first token at or after a position, or null if only white space is left. */
    public static @Nullable SqlToken next(String sql, int from) {
        return next(sql, from, SqlLexicon.STANDARD);
    }

    /** The first token at or after a position, or null if only white space is left. */
    public static @Nullable SqlToken next(String sql, int from, SqlLexicon lexicon) {
        int start = from;
        while (start < sql.length() && Character.isWhitespace(sql.charAt(start))) {
            start++;
        }
        if (start >= sql.length()) {
            return null;
        }
        char first = sql.charAt(start);
        boolean google = lexicon == SqlLexicon.GOOGLE;
        SqlToken quoted = google ? googleQuoted(sql, start) : standardQuoted(sql, start);
        if (quoted != null) {
            return quoted;
        }
        if (sql.startsWith("--", start) || (google && first == '#')) {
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
        if (end == start) {
            return token(Kind.SYMBOL, sql, start, start + 1);
        }
        return google ? token(Kind.WORD, sql, start, end) : word(sql, start, end);
    }

    private static @Nullable SqlToken standardQuoted(String sql, int start) {
        char first = sql.charAt(start);
        if (first == '\'' || first == '"' || first == '`') {
            return token(first == '\'' ? Kind.STRING : Kind.QUOTED_NAME, sql, start, quoteEnd(sql, start, false));
        }
        return (first == 'E' || first == 'e') && sql.startsWith("'", start + 1)
                ? token(Kind.STRING, sql, start, quoteEnd(sql, start + 1, true))
                : null;
    }

    private static @Nullable SqlToken googleQuoted(String sql, int start) {
        if (sql.charAt(start) == '`') {
            return token(Kind.QUOTED_NAME, sql, start, googleQuoteEnd(sql, start, "`"));
        }
        int open = start;
        while (open < start + 2 && open < sql.length() && "rRbB".indexOf(sql.charAt(open)) >= 0) {
            open++;
        }
        if (!sql.startsWith("'", open) && !sql.startsWith("\"", open)) {
            return null;
        }
        String quote = sql.substring(open, open + 1);
        String triple = quote.repeat(3);
        return token(Kind.STRING, sql, start, googleQuoteEnd(sql, open, sql.startsWith(triple, open) ? triple : quote));
    }

    // Even in a raw string, which keeps the backslash, the character after one does not end it.
    private static int googleQuoteEnd(String sql, int open, String quote) {
        int at = open + quote.length();
        while (at < sql.length() && !sql.startsWith(quote, at)) {
            char current = sql.charAt(at);
            if (quote.length() == 1 && (current == '\n' || current == '\r')) {
                return -1;
            }
            at += current == '\\' ? 2 : 1;
        }
        return at < sql.length() ? at + quote.length() : -1;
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
