package io.qdag.duckdb.standin;

import io.qdag.api.sql.SqlBuilder;
import io.qdag.duckdb.database.Database;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What BigQuery's quoted tokens stand for. */
final class GoogleLiterals {
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(?:([0-3][0-7]{2})|[xX](\\p{XDigit}{2})|u(\\p{XDigit}{4})|U(00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|(.?))",
            Pattern.DOTALL);
    private static final String LETTERS = "abfnrtv\\?\"'`";
    private static final String MEANINGS = "\007\b\f\n\r\t\013\\?\"'`";

    private GoogleLiterals() {}

    /** A string or bytes literal as DuckDB writes it. */
    static String respell(String token) {
        int open = 0;
        while (Character.isLetter(token.charAt(open))) {
            open++;
        }
        String prefix = token.substring(0, open).toLowerCase(Locale.ROOT);
        int quotes = token.startsWith(token.substring(open, open + 1).repeat(3), open) ? 3 : 1;
        String inside = token.substring(open + quotes, token.length() - quotes);
        boolean isBytes = prefix.contains("b");
        byte[] value = prefix.contains("r") ? inside.getBytes(StandardCharsets.UTF_8) : unescape(inside, isBytes);
        if (isBytes) {
            return "'" + HexFormat.of().withPrefix("\\x").formatHex(value) + "'::BLOB";
        }
        var sql = new SqlBuilder();
        Database.DIALECT.appendText(sql, new String(value, StandardCharsets.UTF_8));
        return sql.build().text();
    }

    /** The name between backticks. */
    static String name(String token) {
        return new String(unescape(token.substring(1, token.length() - 1), false), StandardCharsets.UTF_8);
    }

    /** An octal or two-digit escape is one byte in bytes, and one character in text. */
    private static byte[] unescape(String text, boolean isBytes) {
        var value = new ByteArrayOutputStream();
        Matcher escape = ESCAPE.matcher(text);
        int end = 0;
        for (; escape.find(); end = escape.end()) {
            value.writeBytes(text.substring(end, escape.start()).getBytes(StandardCharsets.UTF_8));
            int meaning = meaning(escape);
            if (isBytes && (escape.group(1) != null || escape.group(2) != null)) {
                value.write(meaning);
            } else {
                value.writeBytes(Character.toString(meaning).getBytes(StandardCharsets.UTF_8));
            }
        }
        value.writeBytes(text.substring(end).getBytes(StandardCharsets.UTF_8));
        return value.toByteArray();
    }

    private static int meaning(Matcher escape) {
        String letter = escape.group(5);
        if (letter == null) {
            return escape.group(1) != null
                    ? Integer.parseInt(escape.group(1), 8)
                    : Integer.parseInt(escape.group().substring(2), 16);
        }
        if (letter.isEmpty() || !LETTERS.contains(letter)) {
            throw GoogleText.invalid("The escape " + escape.group() + " is unknown. For a pattern, write r'...'.");
        }
        return MEANINGS.charAt(LETTERS.indexOf(letter));
    }
}
