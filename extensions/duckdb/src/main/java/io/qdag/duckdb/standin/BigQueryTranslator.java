package io.qdag.duckdb.standin;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.sql.SqlEditor;
import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlOutline.Item;
import io.qdag.api.sql.SqlOutline.Range;
import io.qdag.api.sql.SqlToken;
import io.qdag.api.sql.SqlToken.Kind;
import io.qdag.duckdb.database.Database;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rewrites a BIGQUERY node's SQL so that DuckDB gives the rows and names that BigQuery would, or refuses it. */
public final class BigQueryTranslator {
    private static final int SKETCH_LG_K = 12;
    private static final Set<String> AFTER_ORDER = Set.of(")", "LIMIT", "ROWS", "RANGE");
    private static final Set<String> SUBSCRIPTS = Set.of("OFFSET", "SAFE_OFFSET", "ORDINAL", "SAFE_ORDINAL");
    private static final Set<String> AFTER_A_TABLE =
            Set.of("WHERE", "GROUP", "ORDER", "LIMIT", "JOIN", "CROSS", "LEFT", "INNER", "ON", "UNION", "WITH");

    private final SqlOutline sql;
    private final SqlEditor editor;
    private final Database database;

    private BigQueryTranslator(String standard, Database database) {
        this.sql = new SqlOutline(standard);
        this.editor = new SqlEditor(sql);
        this.database = database;
    }

    /** The SQL for DuckDB. The macros that it calls are added to the database. */
    public static String translate(String sql, Collection<String> tables, Database database) {
        var translator = new BigQueryTranslator(GoogleText.asStandard(sql, tables), database);
        translator.translateCalls();
        translator.translateOrders();
        translator.nameColumns();
        return translator.editor.text(translator.sql.all());
    }

    // From the last to the first, so that an outer call's brackets go around an inner one's.
    private void translateCalls() {
        for (int at = sql.all().to() - 1; at >= 0; at--) {
            SqlToken token = sql.token(at);
            if (sql.isCall(at) && !token.isAny(BigQueryFunctions.KEYWORDS)) {
                translateCall(at, word(at));
            } else if (token.is("[")
                    && endsValue(at - 1)
                    && !(sql.isCall(at + 1) && SUBSCRIPTS.contains(word(at + 1)))) {
                throw unsupported("a bare subscript", "Write [OFFSET(...)].");
            }
        }
    }

    private void translateCall(int at, String function) {
        Matcher sketch = BigQueryFunctions.SKETCH.matcher(function);
        BigQueryFunctions.Brackets respelt = BigQueryFunctions.RESPELT.get(function);
        if (sketch.matches()) {
            translateSketch(at, sketch.group(1).toLowerCase(Locale.ROOT), sketch.group(2));
        } else if (sql.is(at - 1, ".")) {
            throw unsupported("the function " + sql.token(Math.max(0, at - 2)).name() + "." + function, null);
        } else if (respelt != null) {
            respell(at, respelt.open(), respelt.close());
        } else if (BigQueryFunctions.MACROS.containsKey(function)) {
            translateMacro(at, function);
        } else if (BigQueryFunctions.INTEGER_CASTS.containsKey(function)) {
            translateCast(at, function);
        } else if (function.equals("EXTRACT")) {
            String part = part(function, at + 2);
            editor.replace(at + 2, part.replace("ISO", ""));
            // DuckDB's Sunday is 0.
            respell(at, "(EXTRACT(", part.equals("DAYOFWEEK") ? ") + 1)" : "))");
        } else if (function.equals("UNNEST")) {
            translateUnnest(at);
        } else if (!BigQueryFunctions.SAME.contains(function)) {
            throw unsupported(
                    "the function " + function, "docs/bigquery.md lists those that it has. In a test, mock the node.");
        }
    }

    private void translateMacro(int at, String function) {
        if (BigQueryFunctions.PARTS.containsKey(function)) {
            Range last = sql.split(sql.inside(at + 1), ",").getLast();
            String part = part(function, last.size() == 1 ? last.from() : at);
            editor.replace(last, "'" + part + "'");
        }
        boolean ofList = BigQueryFunctions.OF_A_LIST.contains(function);
        respell(at, macro(function, BigQueryFunctions.MACROS) + (ofList ? "([" : "("), ofList ? "])" : ")");
    }

    private void translateCast(int at, String function) {
        int type = sql.closer(at + 1) - 1;
        if (sql.is(type - 1, "AS") && BigQueryFunctions.INTEGER_TYPES.contains(word(type))) {
            editor.replace(new Range(type - 1, type + 1), "");
            respell(at, macro(function, BigQueryFunctions.INTEGER_CASTS) + "(", ")");
        } else {
            editor.replace(at, function.equals("CAST") ? "CAST" : "TRY_CAST");
            Optional.ofNullable(BigQueryFunctions.TYPES.get(word(type))).ifPresent(own -> editor.replace(type, own));
        }
    }

    private void translateUnnest(int at) {
        int after = sql.closer(at + 1) + 1;
        int alias = sql.is(after, "AS") ? after + 1 : after;
        if (sql.is(at - 1, "IN")) {
            respell(at, "(SELECT unnest(", "))");
        } else if (alias < sql.all().to()
                && sql.token(alias).isName()
                && !sql.token(alias).isAny(AFTER_A_TABLE)) {
            // In BigQuery the alias names the element, and in DuckDB the table.
            editor.wrap(new Range(alias, alias + 1), "", "(" + sql.token(alias).text() + ")");
        }
    }

    private void translateSketch(int at, String family, String gathered) {
        List<Range> arguments = sql.split(sql.inside(at + 1), ",");
        boolean pairs = family.equals("tuple") && !gathered.equals("UNION");
        if (arguments.size() != (pairs ? 2 : 1) || arguments.getFirst().size() == 0) {
            throw GoogleText.invalid(word(at) + " takes " + (pairs ? "a key and a value." : "one value."));
        }
        editor.wrap(arguments.getFirst(), "CAST(", " AS " + (gathered.equals("UNION") ? "BLOB" : gathered) + ")");
        if (pairs) {
            editor.replace(arguments.getFirst().to(), ", 'v':");
        }
        respell(at, pairs ? "list({'k': " : "list(", pairs ? "})" : ")");
        for (int dot = at - 1; dot > 0 && sql.is(dot, "."); dot -= 2) {
            editor.replace(new Range(dot - 1, dot + 1), "");
        }
        SketchColumns.mark(editor, new Range(at, sql.closer(at + 1) + 1), family, SKETCH_LG_K, true, database);
    }

    /** In BigQuery null is the least value; DuckDB puts it last either way. */
    private void translateOrders() {
        for (int at = sql.all().to() - 1; at >= 0; at--) {
            if (sql.is(at, "ORDER", "BY")) {
                var keys =
                        new Range(at + 2, sql.find(new Range(at + 2, sql.all().to()), AFTER_ORDER));
                for (Range key : sql.split(keys, ",")) {
                    if (key.size() > 0 && !sql.is(key.to() - 2, "NULLS") && !sql.is(key.to() - 1, "DESC")) {
                        editor.wrap(key, "", " NULLS FIRST");
                    }
                }
            }
        }
    }

    private void nameColumns() {
        int unnamed = 0;
        for (Item item : sql.selectList()) {
            Range expression = item.expression();
            boolean star = sql.is(expression.from(), "*") || sql.is(expression.from() + 1, ".", "*");
            if (!item.aliased() && !star && !isPath(expression)) {
                editor.wrap(expression, "", " AS f" + unnamed++ + "_");
            }
        }
    }

    private boolean isPath(Range range) {
        return !sql.token(range.from()).isAny(Set.of("NULL", "TRUE", "FALSE"))
                && IntStream.range(range.from(), range.to())
                        .allMatch(at ->
                                (at - range.from()) % 2 == 0 ? sql.token(at).isName() : sql.is(at, "."));
    }

    private boolean endsValue(int at) {
        return at >= 0
                && (sql.is(at, ")")
                        || sql.is(at, "]")
                        || (sql.token(at).isName()
                                && !sql.token(at).isAny(BigQueryFunctions.KEYWORDS)
                                && !sql.is(at, "ARRAY")));
    }

    private String part(String function, int at) {
        Set<String> known = Objects.requireNonNull(BigQueryFunctions.PARTS.get(function));
        if (!known.contains(word(at))) {
            throw unsupported(
                    "this form of " + function,
                    "It takes " + String.join(", ", new TreeSet<>(known)) + ", and no time zone.");
        }
        return word(at);
    }

    private void respell(int at, String open, String close) {
        editor.replace(new Range(at, at + 2), open);
        editor.replace(sql.closer(at + 1), close);
    }

    private String macro(String function, Map<String, String> definitions) {
        String name = BigQueryFunctions.PREFIX + function.toLowerCase(Locale.ROOT);
        database.defineMacro(name, Objects.requireNonNull(definitions.get(function)));
        return name;
    }

    private String word(int at) {
        return sql.token(at).kind() == Kind.WORD ? sql.token(at).text().toUpperCase(Locale.ROOT) : "";
    }

    private static QdagException unsupported(String what, @Nullable String hint) {
        return new QdagException(ErrorCode.SOURCE_FAILED, "DuckDB cannot stand in for BigQuery in this query.")
                .withDetail("It lacks " + what + ".")
                .withHint(hint);
    }
}
