package io.qdag.duckdb.standin;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.sql.SqlEditor;
import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlOutline.Range;
import io.qdag.duckdb.database.Database;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pinot's functions that return a sketch's bytes. */
final class PinotSketches {
    /** By name as Pinot compares names. */
    static final Map<String, String> FAMILIES =
            Map.of("distinctcountrawthetasketch", "theta", "distinctcountrawcpcsketch", "cpc");

    private static final int DEFAULT_LG_K = 12;
    private static final Pattern SIZE =
            Pattern.compile("'\\s*nominalEntries\\s*=\\s*(\\d{1,9})\\s*'", Pattern.CASE_INSENSITIVE);

    private PinotSketches() {}

    static void translate(SqlOutline sql, SqlEditor editor, int at, String function, Database database) {
        List<Range> arguments = sql.split(sql.inside(at + 1), ",");
        int lgK = DEFAULT_LG_K;
        if (arguments.size() > 1) {
            Matcher size = SIZE.matcher(editor.text(arguments.get(1)));
            if (arguments.size() > 2 || !size.matches()) {
                throw new QdagException(
                                ErrorCode.SOURCE_FAILED,
                                "On DuckDB, a raw sketch takes a column and at most 'nominalEntries=N'.")
                        .withHint("Filter with FILTER (WHERE ...), and combine sketches with the jq functions.");
            }
            lgK = Integer.SIZE - Integer.numberOfLeadingZeros(Integer.parseInt(size.group(1)) - 1);
            editor.replace(
                    new Range(arguments.getFirst().to(), arguments.getLast().to()), "");
        }
        editor.replace(new Range(at, at + 2), "list(DISTINCT ");
        SketchColumns.mark(
                editor,
                new Range(at, sql.afterCall(at)),
                Objects.requireNonNull(FAMILIES.get(function)),
                lgK,
                false,
                database);
    }
}
