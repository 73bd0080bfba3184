package io.qdag.pinot.statement;

import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlOutline.Range;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Knows Pinot's aggregation functions by the families of their names. */
public final class Aggregates {
    private static final Pattern NAMES = Pattern.compile(
            "(count|sum|min|max|avg|minmaxrange)(mv|long|int|string)?|sumprecision|sumarray.*|mode|distinct.+|percentile.*"
                    + "|segmentpartitioneddistinctcount|fasthll|(first|last)withtime|idset|histogram|stunion|covar.+"
                    + "|(var|stddev)(pop|samp)|skewness|kurtosis|bool(and|or)|(expr|arg)(min|max)|arrayagg|listagg"
                    + "|anyvalue|funnel.+|frequent.+sketch|.+integersumtuplesketch");

    private Aggregates() {}

    /** The name of the function called at a position, as Pinot compares names. */
    public static String function(SqlOutline sql, int at) {
        return sql.token(at).text().replace("_", "").toLowerCase(Locale.ROOT);
    }

    private static boolean isAt(SqlOutline sql, int at) {
        return sql.isCall(at) && NAMES.matcher(function(sql, at)).matches() && !sql.is(sql.afterCall(at), "OVER");
    }

    /** Whether a query aggregates without grouping, and so has exactly one row. */
    public static boolean areOverAllRows(SqlOutline sql) {
        return sql.clause(sql.all(), "GROUP").isEmpty()
                && sql.clause(sql.all(), "SELECT")
                        .filter(list -> occurIn(sql, list))
                        .isPresent();
    }

    public static boolean occurIn(SqlOutline sql, Range range) {
        return IntStream.range(range.from(), range.to()).anyMatch(at -> isAt(sql, at));
    }
}
