package io.qdag.api.sql;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.sql.SqlToken.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * The brackets, clauses and select list of a statement, found from its tokens alone. It serves a source that must
 * adjust SQL which no parser reads in full. Positions count tokens, and {@code CASE ... END} is a pair of brackets.
 */
public final class SqlOutline {
    private static final int MAX_DEPTH = 500;
    private static final Set<String> OPERATOR_WORDS =
            Set.of("AND", "OR", "NOT", "IS", "LIKE", "BETWEEN", "FROM", "OVER");
    private static final Set<String> VALUE_WORDS = Set.of("END", "NULL", "TRUE", "FALSE");

    private final String sql;
    private final List<SqlToken> tokens;
    private final int[] closers;
    private final BitSet clauseStarts = new BitSet();

    /** The tokens from {@code from} up to {@code to}. */
    public record Range(int from, int to) {
        public int size() {
            return to - from;
        }
    }

    /**
     * One item of a select list.
     *
     * @param name its alias, else its column, else its text without spaces and with functions in lower case
     */
    public record Item(Range expression, String name, boolean aliased) {}

    public SqlOutline(String sql) {
        this.sql = sql;
        this.tokens = SqlLexer.tokens(sql);
        this.closers = new int[tokens.size()];
        var open = new ArrayDeque<Integer>();
        for (int at = 0; at < closers.length; at++) {
            closers[at] = at;
            if (is(at, "(") || is(at, "[") || is(at, "{") || is(at, "CASE")) {
                open.push(at);
            } else if (!open.isEmpty()
                    && (is(open.getFirst(), "CASE") ? is(at, "END") : is(at, ")") || is(at, "]") || is(at, "}"))) {
                closers[open.pop()] = at;
            }
            if (open.size() > MAX_DEPTH) {
                throw new QdagException(ErrorCode.TOO_DEEP, "The SQL nests more than " + MAX_DEPTH + " brackets.");
            }
        }
        for (int at = 0; at < closers.length; at++) {
            clauseStarts.set(at, token(at).kind() == Kind.WORD && startsClause(at));
        }
    }

    public String sql() {
        return sql;
    }

    public Range all() {
        return new Range(0, tokens.size());
    }

    public SqlToken token(int at) {
        return tokens.get(at);
    }

    /** Whether these keywords or symbols stand one after another from a position, which may be out of range. */
    public boolean is(int at, String... words) {
        for (int index = 0; index < words.length; index++) {
            if (at < 0 || at + index >= tokens.size() || !token(at + index).is(words[index])) {
                return false;
            }
        }
        // After a dot, a keyword is a column's name.
        return at == 0 || token(at).kind() != Kind.WORD || !token(at - 1).is(".");
    }

    /** The position of the bracket that closes the one at a position; for any other token, the position itself. */
    public int closer(int at) {
        return closers[at];
    }

    /** What stands between a bracket and its closer. */
    public Range inside(int opener) {
        return new Range(opener + 1, Math.max(opener + 1, closers[opener]));
    }

    /** Whether a word and a pair of brackets start here. */
    public boolean isCall(int at) {
        return is(at + 1, "(") && token(at).kind() == Kind.WORD && closers[at + 1] > at + 1;
    }

    /** The position after the call that starts here, and after its {@code FILTER (...)} if it has one. */
    public int afterCall(int at) {
        int end = closers[at + 1] + 1;
        return is(end, "FILTER", "(") ? closers[end + 1] + 1 : end;
    }

    /** The first of some capitalised words or symbols outside brackets, or the end of the range. */
    public int find(Range range, Set<String> words) {
        for (int at = range.from(); at < range.to(); at = closers[at] + 1) {
            if (token(at).isAny(words) && is(at, token(at).text())) {
                return at;
            }
        }
        return range.to();
    }

    /** The parts between separators that stand outside brackets. The AND of a BETWEEN separates nothing. */
    public List<Range> split(Range range, String separator) {
        var parts = new ArrayList<Range>();
        int from = range.from();
        boolean inBetween = false;
        for (int at = from; at < range.to(); at = closers[at] + 1) {
            if (is(at, "BETWEEN") || (inBetween && is(at, "AND"))) {
                inBetween = !inBetween;
            } else if (is(at, separator)) {
                parts.add(new Range(from, at));
                from = at + 1;
            }
        }
        parts.add(new Range(from, range.to()));
        return parts;
    }

    /** The position of the first clause keyword outside brackets, or the end of the range. */
    public int nextClause(Range range) {
        for (int at = range.from(); at < range.to(); at = closers[at] + 1) {
            if (clauseStarts.get(at)) {
                return at;
            }
        }
        return range.to();
    }

    /** The body of a query's own clause, such as {@code GROUP}, without its keywords. */
    public Optional<Range> clause(Range query, String keyword) {
        int at = nextClause(query);
        while (at < query.to() && !is(at, keyword)) {
            at = nextClause(new Range(at + 1, query.to()));
        }
        if (at == query.to()) {
            return Optional.empty();
        }
        int from = is(at + 1, "BY") ? at + 2 : at + 1;
        return Optional.of(new Range(from, nextClause(new Range(from, query.to()))));
    }

    /** The items of the outermost select list. */
    public List<Item> selectList() {
        return clause(all(), "SELECT")
                .map(list -> is(list.from(), "DISTINCT") || is(list.from(), "ALL")
                        ? new Range(list.from() + 1, list.to())
                        : list)
                .stream()
                .flatMap(list -> split(list, ",").stream())
                .filter(item -> item.size() > 0)
                .map(this::item)
                .toList();
    }

    private boolean startsClause(int at) {
        boolean isKeyword = switch (token(at).text().toUpperCase(Locale.ROOT)) {
            case "GROUP", "ORDER" -> is(at + 1, "BY");
            case "OPTION" -> is(at + 1, "(");
            case "WINDOW", "QUALIFY" -> is(at + 2, "AS", "(") || (at + 1 < tokens.size() && isCall(at + 1));
            case "FROM" -> !is(at - 1, "DISTINCT");
            case "SELECT", "WHERE", "HAVING", "LIMIT", "OFFSET", "FETCH", "UNION", "INTERSECT", "EXCEPT" ->
                !is(at - 1, "AS");
            default -> false;
        };
        return isKeyword && !is(at - 1, ".");
    }

    private Item item(Range item) {
        int last = item.to() - 1;
        SqlToken name = token(last);
        if (name.isName() && (item.size() == 1 || (item.size() == 3 && is(last - 1, ".")))) {
            return new Item(item, name.name(), false);
        }
        if (item.size() > 2 && is(last - 1, "AS")) {
            return new Item(new Range(item.from(), last - 1), name.name(), true);
        }
        if (name.isName() && !name.isAny(VALUE_WORDS) && endsValue(token(last - 1))) {
            return new Item(new Range(item.from(), last), name.name(), true);
        }
        var text = new StringBuilder();
        for (int at = item.from(); at <= last; at++) {
            text.append(
                    isCall(at)
                            ? token(at).text().toLowerCase(Locale.ROOT)
                            : token(at).name());
        }
        return new Item(item, text.toString(), false);
    }

    private static boolean endsValue(SqlToken token) {
        return token.kind() == Kind.SYMBOL ? token.is(")") || token.is("]") : !token.isAny(OPERATOR_WORDS);
    }
}
