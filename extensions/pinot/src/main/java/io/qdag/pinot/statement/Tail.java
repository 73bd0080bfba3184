package io.qdag.pinot.statement;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlOutline.Range;
import io.qdag.api.sql.SqlToken.Kind;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The end of a statement: its LIMIT, OFFSET, FETCH and OPTION.
 *
 * @param from the position of its first token
 * @param count {@link #ALL} if the statement sets none
 */
record Tail(int from, long offset, long count, Map<String, String> options) {
    static final long ALL = 1L << 60;

    private static final Set<String> KEYWORDS = Set.of("LIMIT", "OFFSET", "FETCH", "OPTION");
    private static final Set<String> FILLERS = Set.of("ROW", "ROWS", "ONLY", ";");
    private static final Pattern WHOLE = Pattern.compile("(\\d+)(\\.0*)?");

    static Tail of(SqlOutline sql) {
        int end = sql.all().to();
        int from = sql.nextClause(sql.all());
        while (from < end && !sql.token(from).isAny(KEYWORDS)) {
            from = sql.nextClause(new Range(from + 1, end));
        }
        long offset = 0;
        long count = ALL;
        var options = new LinkedHashMap<String, String>();
        int at = from;
        while (at < end) {
            if (sql.is(at, "LIMIT") && sql.is(at + 2, ",")) {
                offset = number(sql, at + 1);
                count = number(sql, at + 3);
                at += 4;
            } else if (sql.is(at, "LIMIT")) {
                count = sql.is(at + 1, "ALL") ? ALL : number(sql, at + 1);
                at += 2;
            } else if (sql.is(at, "OFFSET")) {
                offset = number(sql, at + 1);
                at += 2;
            } else if (sql.is(at, "FETCH", "FIRST") || sql.is(at, "FETCH", "NEXT")) {
                count = number(sql, at + 2);
                at += 3;
            } else if (sql.is(at, "OPTION") && sql.isCall(at)) {
                readOptions(
                        sql.sql()
                                .substring(
                                        sql.token(at + 1).end(),
                                        sql.token(sql.closer(at + 1)).start()),
                        options);
                at = sql.closer(at + 1) + 1;
            } else if (sql.token(at).isAny(FILLERS)) {
                at++;
            } else {
                throw unreadable(sql, at);
            }
        }
        return new Tail(from == end && sql.is(end - 1, ";") ? end - 1 : from, offset, count, options);
    }

    private static void readOptions(String list, Map<String, String> options) {
        for (String option : list.split(",", -1)) {
            String[] parts = option.split("=", 2);
            options.put(parts[0].strip(), parts.length == 2 ? parts[1].strip().replaceAll("^'(.*)'$", "$1") : "");
        }
    }

    private static long number(SqlOutline sql, int at) {
        if (at < sql.all().to() && sql.token(at).kind() == Kind.NUMBER) {
            Matcher whole = WHOLE.matcher(sql.token(at).text());
            if (whole.matches()) {
                return new BigInteger(whole.group(1))
                        .min(BigInteger.valueOf(ALL))
                        .longValue();
            }
        }
        throw unreadable(sql, at);
    }

    private static QdagException unreadable(SqlOutline sql, int at) {
        String rest = at < sql.all().to() ? sql.sql().substring(sql.token(at).start()) : "nothing";
        return new QdagException(
                        ErrorCode.INVALID_VALUE,
                        "A query's limit and offset are whole numbers from 0 up, and end the query.")
                .withDetail("Found: " + rest.substring(0, Math.min(rest.length(), 40)));
    }
}
