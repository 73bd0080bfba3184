package io.qdag.pinot.statement;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.sql.SqlEditor;
import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlOutline.Item;
import io.qdag.api.sql.SqlOutline.Range;
import io.qdag.api.sql.SqlQuery;
import io.qdag.api.value.Page;
import io.qdag.pinot.statement.ConstantFolder.Truth;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What to ask Pinot, and which of the rows that it sends are the answer.
 *
 * @param sql always ends in its LIMIT, so that no value's {@code option(} can be taken for a closing OPTION clause
 * @param limit the most rows that Pinot is asked for
 * @param needsEveryRow whether a reply that reaches the limit has too many rows, rather than just enough
 * @param everyGroupSql for a query with HAVING, the same without it
 * @param outline of the SQL as it was bound
 */
public record PinotStatement(
        String sql,
        Map<String, String> options,
        int limit,
        boolean needsEveryRow,
        Page window,
        boolean singleStage,
        @Nullable String everyGroupSql,
        SqlOutline outline) {

    /** Pinot 0.11 multiplies a LIMIT by five in 32 bits. */
    private static final int LARGEST_LIMIT = 400_000_000;

    /** The least LIMIT of a query with HAVING, however few rows a result may have. */
    private static final int GROUPS_FOR_HAVING = 1_000_000;

    public static PinotStatement of(SqlQuery query, Map<String, String> sourceOptions, int rowLimit) {
        if (!query.sql().parameters().isEmpty()) {
            throw new QdagException(ErrorCode.INVALID_VALUE, "Pinot takes values as literals, not as parameters.");
        }
        var sql = new SqlOutline(query.sql().text());
        var editor = new SqlEditor(sql);
        Tail tail = Tail.of(sql);
        var body = new Range(0, tail.from());
        Map<String, String> options = merged(List.of(sourceOptions, query.options(), tail.options()));
        boolean singleStage = !Boolean.parseBoolean(options.get("useMultistageEngine"));

        Page page = Objects.requireNonNullElse(query.page(), new Page(0, Integer.MAX_VALUE));
        long start = tail.offset() + page.start();
        long count = Math.clamp(tail.count() - page.start(), 0, page.count());
        boolean bounded = count <= rowLimit;
        Literals.mend(sql, editor);
        // The multi-stage engine plans with Calcite, which folds constants and honours OFFSET by itself.
        if (!singleStage) {
            return paged(editor.text(body), options, start, count, rowLimit, false, sql);
        }

        refuseUnboundedGapfill(sql);
        var folder = new ConstantFolder(sql, editor);
        folder.foldFilters();
        Truth having = sql.clause(body, "HAVING")
                .map(condition -> folder.foldHaving(condition, neverNull(sql, options)))
                .orElse(Truth.ALWAYS);
        Optional<Range> groupKeys = sql.clause(body, "GROUP");
        boolean aggregates = Aggregates.occurIn(sql, body);
        if (having == Truth.DEPENDS && (groupKeys.isEmpty() || !aggregates)) {
            throw new QdagException(
                            ErrorCode.SQL_FAILED, "Pinot ignores HAVING unless a query both groups and aggregates.")
                    .withHint("Move the condition to WHERE, or filter the rows in a later node.");
        }
        if (having == Truth.NEVER) {
            count = 0;
        }

        boolean distinct = sql.is(sql.clause(body, "SELECT").map(Range::from).orElse(-1), "DISTINCT");
        boolean ordered = sql.clause(body, "ORDER").isPresent();
        String text = editor.text(body);
        if (ordered && !distinct && !aggregates && groupKeys.isEmpty()) {
            return paged(text, options, start, count, rowLimit, true, sql);
        }
        if (!ordered && (bounded || start > 0)) {
            // Unordered, each server keeps the first groups that it meets, so a group can lack other servers' rows.
            if (groupKeys.isPresent()) {
                text += " ORDER BY " + editor.text(groupKeys.get());
            } else if (distinct && (start > 0 || query.page() != null)) {
                text += sql.selectList().stream()
                        .map(item -> editor.text(item.expression()))
                        .collect(Collectors.joining(", ", " ORDER BY ", ""));
            }
        }
        if (groupKeys.isPresent()) {
            // Otherwise each server sends only its own top groups, and totals across servers come out too low.
            options.putIfAbsent("minServerGroupTrimSize", "-1");
            options.putIfAbsent("minSegmentGroupTrimSize", "-1");
        }
        // The broker tests HAVING only on the groups that it kept for the LIMIT, so it must be made to keep them all.
        boolean filtersGroups = count > 0 && having == Truth.DEPENDS;
        boolean everyRow = count > 0 && (!bounded || filtersGroups || start + count > LARGEST_LIMIT);
        long allRows = Math.max(rowLimit, filtersGroups ? GROUPS_FOR_HAVING : 0) + 1L;
        int limit = limit(count == 0 ? 1 : start + (everyRow ? allRows : count));
        String everyGroupSql =
                filtersGroups ? editor.text(new Range(0, groupKeys.orElseThrow().to())) + " LIMIT " + limit : null;
        var window = new Page((int) Math.min(start, Integer.MAX_VALUE), (int) count);
        return new PinotStatement(text + " LIMIT " + limit, options, limit, everyRow, window, true, everyGroupSql, sql);
    }

    /** For the kinds of query whose OFFSET Pinot honours. */
    private static PinotStatement paged(
            String text,
            Map<String, String> options,
            long start,
            long count,
            int rowLimit,
            boolean singleStage,
            SqlOutline sql) {
        if (start > LARGEST_LIMIT) {
            throw new QdagException(ErrorCode.INVALID_VALUE, "Pinot cannot skip more than " + LARGEST_LIMIT + " rows.");
        }
        int limit = limit(Math.min(count, rowLimit + 1L));
        String ending = " LIMIT " + limit + (start == 0 ? "" : " OFFSET " + start);
        return new PinotStatement(
                text + ending,
                options,
                limit,
                count > Math.min(rowLimit, LARGEST_LIMIT),
                new Page(0, (int) count),
                singleStage,
                null,
                sql);
    }

    private static int limit(long wanted) {
        return Math.clamp(wanted, 1, LARGEST_LIMIT);
    }

    private static Map<String, String> merged(List<Map<String, String>> layers) {
        var options = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        layers.forEach(options::putAll);
        options.forEach((key, value) -> QueryOptions.problem(key, value).ifPresent(problem -> {
            throw new QdagException(ErrorCode.INVALID_VALUE, problem);
        }));
        return options;
    }

    /** A group has rows, so without null handling an aggregate over all of them has a value. */
    private static Set<String> neverNull(SqlOutline sql, Map<String, String> options) {
        if (Boolean.parseBoolean(options.get("enableNullHandling"))) {
            return Set.of();
        }
        return sql.selectList().stream()
                .filter(item -> Aggregates.occurIn(sql, item.expression())
                        && sql.find(item.expression(), Set.of("FILTER"))
                                == item.expression().to())
                .map(Item::name)
                .collect(Collectors.toSet());
    }

    /** The inner queries of a gap fill get Pinot's ten rows too, and there a cut could not be noticed. */
    private static void refuseUnboundedGapfill(SqlOutline sql) {
        if (IntStream.range(0, sql.all().to()).noneMatch(at -> sql.is(at, "GAPFILL", "("))) {
            return;
        }
        for (int at = 0; at < sql.all().to(); at++) {
            if (sql.is(at, "(", "SELECT") && sql.clause(sql.inside(at), "LIMIT").isEmpty()) {
                throw new QdagException(ErrorCode.SQL_FAILED, "Pinot cuts an inner query without a LIMIT to ten rows.")
                        .withHint("Give each inner query of a GAPFILL a LIMIT above its number of rows.");
            }
        }
    }
}
