package io.qdag.core.node.sqlite;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.sql.SqlLexer;
import io.qdag.api.sql.SqlToken;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query as SQLite is given it, and what its words tell. It is read once for each workspace, not for each run. */
final class SqliteText {
    private static final Set<String> BEFORE_ALL_COLUMNS = Set.of("SELECT", "DISTINCT", "ALL", ",", ".");
    private static final Set<String> FLOATING =
            Set.of("REAL", "FLOAT", "DOUBLE", "POW", "POWER", "EXP", "AVG", "TOTAL", "ROUND");

    private static final Set<String> ADDING = Set.of("SUM", "TOTAL", "AVG");
    private static final Set<String> COMPARING = Set.of("=", "<", ">", "!", "BETWEEN", "IN");

    private final String sql;
    private final Set<String> added = new HashSet<>();
    private final Set<String> aliases = new HashSet<>();
    private final List<@Nullable String> compared = new ArrayList<>();
    private final List<SqlToken> tokens;
    private final Set<String> names = new HashSet<>();
    private boolean inList;
    private boolean readsAllColumns;
    private boolean asksForFractions;

    SqliteText(String written) {
        tokens = SqlLexer.tokens(written);
        var rewritten = new StringBuilder();
        int copied = 0;
        for (int index = 0; index < tokens.size(); index++) {
            SqlToken token = tokens.get(index);
            if (token.is("total_changes")) {
                throw new QdagException(
                        ErrorCode.SQL_FAILED, "total_changes() would tell of other runs, so it is not available.");
            }
            if (token.isName()) {
                names.add(folded(token));
                noteUse(index);
            }
            if (token.is("?")) {
                compared.add(comparedWith(index));
            }
            if (token.kind() == SqlToken.Kind.QUOTED_NAME) {
                rewritten
                        .append(written, copied, token.start())
                        .append(SqliteDialect.INSTANCE.identifier(token.name()));
                copied = token.end();
            }
            readsAllColumns |= token.is("NATURAL")
                    || token.is("[")
                    || (token.is("*") && tokens.get(index - 1).isAny(BEFORE_ALL_COLUMNS));
            asksForFractions |= token.isAny(FLOATING)
                    || (token.kind() == SqlToken.Kind.NUMBER
                            && !token.text().chars().allMatch(Character::isDigit));
        }
        sql = rewritten.append(written, copied, written.length()).toString();
    }

    private void noteUse(int name) {
        int start = name >= 2 && tokens.get(name - 1).is(".") ? name - 2 : name;
        if (start >= 1
                && (tokens.get(start - 1).is("AS") || tokens.get(start - 1).is(")"))) {
            aliases.add(folded(tokens.get(name)));
        } else if (start >= 2
                && tokens.get(start - 2).isAny(ADDING)
                && tokens.get(start - 1).is("(")
                && tokens.get(name + 1).is(")")) {
            added.add(folded(tokens.get(name)));
        }
    }

    /** The name on the left of the comparison, BETWEEN or IN whose operand a parameter is. */
    private @Nullable String comparedWith(int parameter) {
        if (inList
                && tokens.get(parameter - 1).is(",")
                && tokens.get(parameter - 2).is("?")) {
            return compared.getLast();
        }
        inList = tokens.get(parameter - 1).is("(");
        int at = parameter - 1;
        if (tokens.get(at).is("AND") && at >= 2 && tokens.get(at - 2).is("BETWEEN")) {
            at -= 2;
        } else if (tokens.get(at).is("(") && at >= 1 && tokens.get(at - 1).is("IN")) {
            at--;
        }
        int operator = at;
        while (at > 0 && (tokens.get(at).isAny(COMPARING) || tokens.get(at).is("NOT"))) {
            at--;
        }
        return at < operator && tokens.get(at).isName() ? folded(tokens.get(at)) : null;
    }

    private static String folded(SqlToken name) {
        return name.name().toLowerCase(Locale.ROOT);
    }

    /** The input's column that a parameter, counted from 0, is compared with, if there is one. */
    @Nullable
    String comparedColumn(int parameter) {
        String name = parameter < compared.size() ? compared.get(parameter) : null;
        return aliases.contains(name) ? null : name;
    }

    /** Whether the query sums or averages an input's column just as it is. */
    boolean addsUp(String column) {
        String name = column.toLowerCase(Locale.ROOT);
        return added.contains(name) && !aliases.contains(name);
    }

    static boolean names(String sql, String name) {
        return SqlLexer.tokens(sql).stream()
                .anyMatch(token -> token.isName() && token.name().equalsIgnoreCase(name));
    }

    String sql() {
        return sql;
    }

    /** Whether the query can see a column. One that it cannot is not loaded, so it costs and refuses nothing. */
    boolean mayRead(String column) {
        return readsAllColumns || names.contains(column.toLowerCase(Locale.ROOT));
    }

    /** Whether the query itself asks for floating point, which then is no sign of an integer that overflowed. */
    boolean asksForFractions() {
        return asksForFractions;
    }

    /**
     * The bare names inside the function calls of each {@code (SELECT ... FROM table ...)}. If the table lacked one,
     * SQLite would not complain but look for it outside, and a {@code sum} would then collapse the outer query.
     */
    Set<String> namesAggregatedOver(String table) {
        var found = new LinkedHashSet<String>();
        var enclosing = new ArrayDeque<Set<String>>(List.of(new LinkedHashSet<>()));
        var direct = new ArrayDeque<Set<String>>(List.of(new LinkedHashSet<>()));
        for (int index = 0; index + 1 < tokens.size(); index++) {
            SqlToken token = tokens.get(index);
            SqlToken next = tokens.get(index + 1);
            if (token.is("(")) {
                enclosing.push(new LinkedHashSet<>());
                direct.push(new LinkedHashSet<>());
            } else if (token.is(")")) {
                Set<String> inner = enclosing.pop();
                enclosing.getFirst().addAll(inner);
                enclosing.getFirst().addAll(direct.pop());
            } else if (token.is("FROM")
                    && next.isName()
                    && next.name().equalsIgnoreCase(table)
                    && enclosing.size() > 1) {
                found.addAll(enclosing.getFirst());
            } else if (token.isName()
                    && index > 0
                    && !tokens.get(index - 1).is(".")
                    && !next.is(".")
                    && !next.is("(")) {
                direct.getFirst().add(token.name());
            }
        }
        return found;
    }
}
