package io.qdag.core.sql;

import io.qdag.api.sql.SqlToken;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out, once, what each placeholder's place allows and which conditions an empty list would replace. */
final class StatementCompiler {
    private static final Set<String> BEFORE_LIST = Set.of("(", "[", ",", "SELECT", "DISTINCT", "BY");
    private static final Set<String> SUBQUERY = Set.of("SELECT", "WITH", "VALUES", "FROM");
    private static final Set<String> BEFORE_OPERAND = Set.of(
            ",",
            "SELECT",
            "DISTINCT",
            "ALL",
            "WHERE",
            "ON",
            "HAVING",
            "QUALIFY",
            "AND",
            "OR",
            "NOT",
            "WHEN",
            "THEN",
            "ELSE",
            "BY");
    private static final Set<String> COMPARISONS = Set.of("=", "<", ">", "IS", "LIKE", "ILIKE", "BETWEEN", "IN");

    private final Lexemes sql;
    private final Map<Integer, Deque<Statement.Membership>> starts = new HashMap<>();
    private final Map<Integer, Statement.End> ends = new HashMap<>();
    private final Map<Integer, Statement.Comma> commas = new HashMap<>();
    private final Set<Integer> listItems = new HashSet<>();
    private final List<Statement.Part> parts = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    private StatementCompiler(Lexemes sql) {
        this.sql = sql;
    }

    static Statement compile(Lexemes sql) throws TemplateException {
        StatementRules.check(sql);
        return new StatementCompiler(sql).compile();
    }

    private Statement compile() throws TemplateException {
        for (int index = 0; index < sql.size(); index++) {
            if (sql.get(index).is("IN")
                    && sql.get(index + 1).is("(")
                    && !sql.get(index + 2).isAny(SUBQUERY)) {
                findList(index);
            }
        }
        for (int index = 0; index < sql.size(); index++) {
            Lexeme lexeme = sql.get(index);
            text.append(index == 0 ? "" : lexeme.gap());
            starts.getOrDefault(index, new ArrayDeque<>(0)).forEach(this::add);
            Statement.Comma comma = commas.get(index);
            if (lexeme.placeholder() != null) {
                boolean wholeArray =
                        sql.get(index - 1).is("[") && sql.get(index + 1).is("]");
                add(new Statement.Slot(
                        lexeme.placeholder(),
                        sql.get(index - 1).isAny(BEFORE_LIST),
                        wholeArray || listItems.contains(index)));
            } else if (comma != null) {
                add(comma);
            } else {
                text.append(lexeme.token().text());
            }
            Optional.ofNullable(ends.get(index)).ifPresent(this::add);
        }
        parts.add(new Statement.Text(text.toString()));
        return new Statement(List.copyOf(parts));
    }

    private void add(Statement.Part part) {
        parts.add(new Statement.Text(text.toString()));
        text.setLength(0);
        parts.add(part);
    }

    private void findList(int in) throws TemplateException {
        int close = sql.closing(in + 1);
        // The placeholders that are the items so far, or null once there is an item of another kind.
        List<Placeholder> earlier = new ArrayList<>();
        int start = in + 2;
        for (int index = start; index <= close; index++) {
            if (sql.get(index).nesting() > 0) {
                index = sql.closing(index);
            } else if (index == close || sql.get(index).is(",")) {
                Placeholder item = index == start + 1 && sql.get(start).is(Placeholder.Form.VALUE)
                        ? sql.get(start).placeholder()
                        : null;
                if (start > in + 2 && (item != null || earlier != null)) {
                    commas.put(
                            start - 1,
                            new Statement.Comma(
                                    earlier == null ? null : List.copyOf(earlier),
                                    item == null ? null : List.of(item)));
                }
                if (item == null) {
                    earlier = null;
                } else {
                    listItems.add(start);
                    if (earlier != null) {
                        earlier.add(item);
                    }
                }
                start = index + 1;
            }
        }
        if (earlier != null) {
            boolean negated = sql.get(in - 1).is("NOT");
            int operandEnd = negated ? in - 1 : in;
            int operand = operandStart(operandEnd);
            // A later IN that starts at the same place encloses an earlier one.
            starts.computeIfAbsent(operand, _ -> new ArrayDeque<>())
                    .addFirst(new Statement.Membership(in, earlier, negated, column(operand, operandEnd)));
            ends.put(close, new Statement.End(in));
        }
    }

    private int operandStart(int end) throws TemplateException {
        int depth = 0;
        int index = end - 1;
        for (; index >= 0; index--) {
            Lexeme lexeme = sql.get(index);
            if (sql.get(index - 1).is(".") && lexeme.token().isName()) {
                continue;
            }
            depth -= lexeme.is("END") && closesCase(index) ? -1 : lexeme.is("CASE") ? 1 : lexeme.nesting();
            if (depth < 0 || (depth == 0 && lexeme.isAny(BEFORE_OPERAND))) {
                break;
            }
            if (depth == 0 && lexeme.isAny(COMPARISONS) && !isArrow(index)) {
                throw ambiguous(lexeme);
            }
        }
        if (index + 1 == end || (sql.get(index).is("NOT") && sql.get(index - 1).is("IS"))) {
            throw ambiguous(sql.get(end));
        }
        return index + 1;
    }

    /** A column may be called {@code end}; the END of a CASE follows a value. */
    private boolean closesCase(int index) {
        Lexeme before = sql.get(index - 1);
        return !before.isAny(BEFORE_OPERAND)
                && (before.token().kind() != SqlToken.Kind.SYMBOL
                        || before.nesting() < 0
                        || before.placeholder() != null);
    }

    /** Whether a {@code >} belongs to JSON's {@code ->} or {@code ->>}. */
    private boolean isArrow(int index) {
        return sql.get(index).is(">")
                && (sql.get(index - 1).is("-")
                        || (sql.get(index - 1).is(">") && sql.get(index - 2).is("-")));
    }

    private static TemplateException ambiguous(Lexeme place) {
        return new TemplateException(
                place,
                "It is not clear what the left side of this IN is, which matters when its list is empty.",
                "Put brackets around the left side, or around the whole IN.");
    }

    private Statement.@Nullable Part column(int from, int to) {
        Placeholder name = sql.get(from).placeholder();
        if (to == from + 1 && name != null && name.form() == Placeholder.Form.NAME) {
            return new Statement.Slot(name, false, false);
        }
        boolean plain = IntStream.range(from, to)
                .allMatch(index -> (index - from) % 2 == 0
                        ? sql.get(index).token().isName()
                        : sql.get(index).is("."));
        return plain ? new Statement.Text(sql.text(from, to, Placeholder::written)) : null;
    }
}
