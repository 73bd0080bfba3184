package io.qdag.pinot.statement;

import io.qdag.api.sql.SqlEditor;
import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlToken;
import io.qdag.api.sql.SqlToken.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Respells the literals that Pinot would read as some other value. */
final class Literals {
    private static final Pattern DECIMAL = Pattern.compile("\\d+(\\.\\d*)?([eE][+-]?\\d{1,4})?");
    private static final int DIGITS_THAT_ALWAYS_FIT = 15;

    private Literals() {}

    static void mend(SqlOutline sql, SqlEditor editor) {
        for (int at = 0; at < sql.all().size(); at++) {
            SqlToken token = sql.token(at);
            String text = token.text();
            if (token.kind() == Kind.STRING && text.startsWith("'") && text.contains("''''") && !sql.is(at - 1, "&")) {
                editor.replace(
                        at,
                        keepingQuotesApart(text.substring(1, text.length() - 1).replace("''", "'")));
            } else if (token.kind() == Kind.NUMBER && !sql.is(at - 1, ".") && losesDigits(text)) {
                boolean negative = sql.is(at - 1, "-") && at > 1 && startsOperand(sql.token(at - 2));
                editor.replace(
                        new SqlOutline.Range(negative ? at - 1 : at, at + 1), (negative ? "'-" : "'") + text + "'");
            }
        }
    }

    /**
     * Pinot undoes the doubling of quotes twice, unless it is configured not to, so two in a row become one. A marker
     * between them, which Pinot removes as it compiles the query, is right under either setting.
     */
    private static String keepingQuotesApart(String value) {
        if (!value.contains("''")) {
            return "'" + value.replace("'", "''") + "'";
        }
        var taken = new BitSet();
        taken.set(Character.MIN_SURROGATE, Character.MAX_SURROGATE + 1);
        value.codePoints().forEach(taken::set);
        String marker = Character.toString(taken.nextClearBit('~'));
        return "replace('" + value.replace("'", "''" + marker) + "', '" + marker + "', '')";
    }

    /**
     * Pinot wraps a bare integer to 64 bits and rounds a bare fraction to a double. In quotes, it reads every digit.
     */
    private static boolean losesDigits(String number) {
        if (number.length() <= DIGITS_THAT_ALWAYS_FIT
                || !DECIMAL.matcher(number).matches()) {
            return false;
        }
        if (number.chars().allMatch(Character::isDigit)) {
            return new BigInteger(number).bitLength() >= Long.SIZE;
        }
        double rounded = Double.parseDouble(number);
        return !Double.isFinite(rounded) || BigDecimal.valueOf(rounded).compareTo(new BigDecimal(number)) != 0;
    }

    private static boolean startsOperand(SqlToken before) {
        return before.kind() == Kind.SYMBOL
                ? !before.is(")") && !before.is("]")
                : before.isAny(Set.of("SELECT", "BETWEEN", "AND", "WHEN", "THEN", "ELSE"));
    }
}
