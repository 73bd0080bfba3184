package io.qdag.duckdb.standin;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pinot's common functions, as DuckDB macros. Times are milliseconds since 1970, in UTC. */
final class PinotFunctions {
    static final String PREFIX = "pinot_";

    private static final String DAY = "86400000";

    /** Helpers that the translator and the other macros use. */
    static final Map<String, String> HELPERS = Map.of(
            "time",
                    "(t) AS CASE WHEN typeof(t) SIMILAR TO '(TIMESTAMP|DATE).*' THEN t::TIMESTAMP ELSE epoch_ms(t::BIGINT) END",
            "double",
                    "(x DOUBLE) AS x, (x VARCHAR) AS x, (x DATE) AS x, (x TIMESTAMP) AS epoch_ms(x)::DOUBLE,"
                            + " (x TIMESTAMPTZ) AS epoch_ms(x)::DOUBLE, (x BOOLEAN) AS x::DOUBLE, (x \"NULL\") AS NULL::DOUBLE",
            "whole",
                    "(x) AS CASE WHEN typeof(x) SIMILAR TO '(TIMESTAMP|DATE).*' THEN epoch_ms(x::TIMESTAMP)"
                            + " WHEN typeof(x) SIMILAR TO 'DOUBLE|FLOAT|DECIMAL.*' THEN trunc(x::DOUBLE)::BIGINT ELSE x::BIGINT END");

    /** By name as Pinot compares names: in lower case, without underscores. */
    static final Map<String, String> MACROS = Map.ofEntries(
            Map.entry("concat", "(a, b) AS a::VARCHAR || b::VARCHAR, (a, b, glue) AS a::VARCHAR || glue || b::VARCHAR"),
            Map.entry("strpos", "(s, part) AS strpos(s::VARCHAR, part::VARCHAR) - 1"),
            Map.entry(
                    "substr",
                    "(s, start) AS substring(s::VARCHAR, start + 1),"
                            + " (s, start, stop) AS CASE WHEN stop = -1 THEN substring(s::VARCHAR, start + 1)"
                            + " ELSE substring(s::VARCHAR, start + 1, greatest(stop - start, 0)) END"),
            Map.entry("startswith", "(s, part) AS starts_with(s::VARCHAR, part)"),
            Map.entry("regexplike", "(s, pattern) AS regexp_matches(s::VARCHAR, pattern)"),
            Map.entry("add", "(a, b) AS a::DOUBLE + b"),
            Map.entry("sub", "(a, b) AS a::DOUBLE - b"),
            Map.entry("mult", "(a, b) AS a::DOUBLE * b"),
            Map.entry("div", "(a, b) AS a::DOUBLE / b"),
            Map.entry("mod", "(a, b) AS a::DOUBLE % b"),
            Map.entry("round", "(x, bucket) AS trunc(x)::BIGINT // bucket * bucket"),
            Map.entry("rounddecimal", "(x) AS floor(x::DOUBLE + 0.5), (x, places) AS round(x::DOUBLE, places)"),
            Map.entry("now", "() AS epoch_ms(now())"),
            Map.entry("datetrunc", "(unit, t) AS epoch_ms(date_trunc(unit, pinot_time(t))::TIMESTAMP)"),
            Map.entry("todatetime", "(t, pattern) AS strftime(pinot_time(t), pattern)"),
            Map.entry("fromdatetime", "(s, pattern) AS epoch_ms(strptime(s::VARCHAR, pattern))"),
            Map.entry("toepochseconds", "(t) AS epoch_ms(pinot_time(t)) // 1000"),
            Map.entry("toepochhours", "(t) AS epoch_ms(pinot_time(t)) // 3600000"),
            Map.entry("toepochdays", "(t) AS epoch_ms(pinot_time(t)) // " + DAY),
            Map.entry("fromepochseconds", "(n) AS n::BIGINT * 1000"),
            Map.entry("fromepochdays", "(n) AS n::BIGINT * " + DAY),
            Map.entry("year", "(t) AS year(pinot_time(t))"),
            Map.entry("quarter", "(t) AS quarter(pinot_time(t))"),
            Map.entry("month", "(t) AS month(pinot_time(t))"),
            Map.entry("week", "(t) AS week(pinot_time(t))"),
            Map.entry("day", "(t) AS day(pinot_time(t))"),
            Map.entry("dayofmonth", "(t) AS day(pinot_time(t))"),
            Map.entry("dayofweek", "(t) AS isodow(pinot_time(t))"),
            Map.entry("dayofyear", "(t) AS dayofyear(pinot_time(t))"),
            Map.entry("hour", "(t) AS hour(pinot_time(t))"),
            Map.entry("minute", "(t) AS minute(pinot_time(t))"),
            Map.entry("minmaxrange", "(x) AS max(x)::DOUBLE - min(x)"),
            Map.entry(
                    "percentile",
                    "(x, p) AS list_sort(list(x::DOUBLE) FILTER (WHERE x IS NOT NULL))"
                            + "[least(count(x), floor(count(x)::DOUBLE * p / 100)::BIGINT + 1)]"));

    /** Counted exactly, where Pinot may estimate. */
    static final Set<String> DISTINCT_COUNTS =
            Set.of("distinctcount", "distinctcountbitmap", "distinctcounthll", "distinctcountthetasketch");

    private static final Pattern JODA_PART = Pattern.compile("'([^']*)'|([A-Za-z])\\2*|%");
    private static final Map<String, String> JODA_FIELDS = Map.ofEntries(
            Map.entry("yyyy", "%Y"),
            Map.entry("YYYY", "%Y"),
            Map.entry("yy", "%y"),
            Map.entry("MMMM", "%B"),
            Map.entry("MMM", "%b"),
            Map.entry("MM", "%m"),
            Map.entry("M", "%-m"),
            Map.entry("dd", "%d"),
            Map.entry("d", "%-d"),
            Map.entry("EEEE", "%A"),
            Map.entry("EEE", "%a"),
            Map.entry("HH", "%H"),
            Map.entry("mm", "%M"),
            Map.entry("ss", "%S"),
            Map.entry("SSS", "%g"),
            Map.entry("%", "%%"));

    private PinotFunctions() {}

    /** A pattern of {@code toDateTime} as one of {@code strftime}. */
    static String strftimePattern(String joda) {
        return JODA_PART.matcher(joda).replaceAll(part -> {
            String quoted = part.group(1);
            String field =
                    quoted == null ? JODA_FIELDS.get(part.group()) : quoted.isEmpty() ? "'" : quoted.replace("%", "%%");
            if (field == null) {
                throw new QdagException(ErrorCode.SOURCE_FAILED, "DuckDB cannot stand in for a part of a date pattern.")
                        .withDetail("The part is '" + part.group() + "'.")
                        .withHint("Known: " + String.join(", ", new TreeSet<>(JODA_FIELDS.keySet())) + ".");
            }
            return Matcher.quoteReplacement(field);
        });
    }
}
