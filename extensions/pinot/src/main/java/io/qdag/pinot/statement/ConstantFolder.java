package io.qdag.pinot.statement;

import io.qdag.api.sql.SqlEditor;
import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlOutline.Range;
import io.qdag.api.sql.SqlToken.Kind;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;

/**
 * Folds conditions that hold for every row or for none, which Pinot 0.11 fails on wherever it filters. They come from
 * empty lists and empty predicates, and from authors who write {@code WHERE 1 = 1}.
 */
final class ConstantFolder {
    /** Every Pinot table has this column. */
    private static final String ANY_COLUMN = "\"$docId\"";

    private static final Set<String> THEN = Set.of("THEN");

    private final SqlOutline sql;
    private final SqlEditor editor;
    private Set<String> neverNull = Set.of();
    private String filterColumn = ANY_COLUMN;
    private boolean inCase;

    enum Truth {
        ALWAYS,
        NEVER,
        DEPENDS;

        static Truth of(boolean holds) {
            return holds ? ALWAYS : NEVER;
        }

        Truth negated() {
            return this == DEPENDS ? DEPENDS : of(this == NEVER);
        }
    }

    ConstantFolder(SqlOutline sql, SqlEditor editor) {
        this.sql = sql;
        this.editor = editor;
    }

    /** Folds each WHERE, FILTER and WHEN, from the last to the first so that inner ones are done before outer ones. */
    void foldFilters() {
        int[] enclosingEnds = enclosingEnds();
        for (int at = sql.all().size() - 1; at >= 0; at--) {
            if (sql.is(at, "WHERE")) {
                foldWhere(at, sql.nextClause(new Range(at + 1, enclosingEnds[at])));
            } else if (sql.is(at, "WHEN")) {
                var condition = new Range(at + 1, sql.find(new Range(at + 1, enclosingEnds[at]), THEN));
                inCase = true;
                Truth truth = condition.size() > 1 ? fold(condition) : Truth.DEPENDS;
                inCase = false;
                if (truth != Truth.DEPENDS) {
                    editor.replace(condition, truth == Truth.ALWAYS ? "(1 = 1)" : "(1 = 0)");
                }
            }
        }
    }

    /**
     * Folds a HAVING, and removes it unless it depends on the group.
     *
     * @param neverNull aliases whose tests for null, which Pinot 0.11 fails on here, have a known answer
     */
    Truth foldHaving(Range condition, Set<String> neverNull) {
        this.neverNull = neverNull;
        Truth truth = fold(condition);
        if (truth != Truth.DEPENDS) {
            editor.replace(new Range(condition.from() - 1, condition.to()), "");
        }
        return truth;
    }

    private void foldWhere(int keyword, int end) {
        filterColumn = ANY_COLUMN;
        var condition = new Range(keyword + 1, end);
        Truth truth = fold(condition);
        if (truth == Truth.NEVER) {
            editor.replace(condition, "(" + filterColumn + " IS NULL AND " + filterColumn + " IS NOT NULL)");
        } else if (truth == Truth.ALWAYS) {
            boolean ofAggregate = sql.is(keyword - 2, "FILTER", "(") && sql.is(end, ")");
            editor.replace(ofAggregate ? new Range(keyword - 2, end + 1) : new Range(keyword, end), "");
        }
    }

    /** Says what a condition is worth. If that depends on the row, its constant parts have been removed. */
    private Truth fold(Range condition) {
        List<Range> operands = sql.split(condition, "OR");
        if (operands.size() > 1) {
            return foldOperands(operands, Truth.ALWAYS);
        }
        operands = sql.split(condition, "AND");
        if (operands.size() > 1) {
            return isContradiction(operands) ? Truth.NEVER : foldOperands(operands, Truth.NEVER);
        }
        int from = condition.from();
        while (from < condition.to() && sql.is(from, "NOT")) {
            from++;
        }
        boolean bracketed = sql.is(from, "(") && sql.closer(from) == condition.to() - 1 && !sql.is(from + 1, "SELECT");
        Truth truth = bracketed ? fold(sql.inside(from)) : foldComparison(new Range(from, condition.to()));
        boolean negated = (from - condition.from()) % 2 == 1;
        if (inCase && truth == Truth.DEPENDS && from < condition.to()) {
            spellWithoutNot(condition, from, negated);
        }
        return negated ? truth.negated() : truth;
    }

    /** Inside CASE, Pinot 0.11 has neither NOT nor NOT IN, which predicates give. */
    private void spellWithoutNot(Range condition, int afterNots, boolean negated) {
        var operand = new Range(afterNots, condition.to());
        int not = sql.find(operand, Set.of("NOT"));
        boolean notIn = not < operand.to() && sql.is(not, "NOT", "IN");
        if (notIn) {
            editor.replace(not, "");
        }
        if (afterNots > condition.from()) {
            editor.replace(new Range(condition.from(), afterNots), "");
        }
        if (negated != notIn) {
            editor.wrap(operand, "(", ") = FALSE");
        }
    }

    private Truth foldOperands(List<Range> operands, Truth deciding) {
        boolean keptOne = false;
        for (int index = 0; index < operands.size(); index++) {
            Range operand = operands.get(index);
            Truth truth = fold(operand);
            if (truth == deciding) {
                return deciding;
            }
            if (index > 0 && (truth != Truth.DEPENDS || !keptOne)) {
                editor.replace(operand.from() - 1, "");
            }
            if (truth == Truth.DEPENDS) {
                keptOne = true;
            } else {
                editor.replace(operand, "");
            }
        }
        return keptOne ? Truth.DEPENDS : deciding.negated();
    }

    /** Whether this is {@code c IS NULL AND c IS NOT NULL}, the dialect's form of an empty list. */
    private boolean isContradiction(List<Range> operands) {
        Range first = operands.getFirst();
        Range last = operands.getLast();
        if (operands.size() != 2
                || first.size() < 3
                || last.size() != first.size() + 1
                || sql.is(first.from(), "NOT")
                || !sql.is(first.to() - 2, "IS", "NULL")
                || !sql.is(last.to() - 3, "IS", "NOT", "NULL")) {
            return false;
        }
        String column = editor.text(new Range(first.from(), first.to() - 2));
        boolean same = column.equals(editor.text(new Range(last.from(), last.to() - 3)));
        if (same) {
            filterColumn = column;
        }
        return same;
    }

    private Truth foldComparison(Range comparison) {
        int at = comparison.from();
        int size = comparison.size();
        if (size == 1 && (sql.is(at, "TRUE") || sql.is(at, "FALSE"))) {
            return Truth.of(sql.is(at, "TRUE"));
        }
        if (size == 3 && sql.is(at + 1, "=") && isDigit(at) && isDigit(at + 2)) {
            return Truth.of(sql.token(at).text().equals(sql.token(at + 2).text()));
        }
        boolean testsNull =
                (size == 3 && sql.is(at + 1, "IS", "NULL")) || (size == 4 && sql.is(at + 1, "IS", "NOT", "NULL"));
        return testsNull && neverNull.contains(sql.token(at).name()) ? Truth.of(size == 4) : Truth.DEPENDS;
    }

    private boolean isDigit(int at) {
        return sql.token(at).kind() == Kind.NUMBER && sql.token(at).text().length() == 1;
    }

    /** For each token, the position of the bracket that closes the one it stands in. */
    private int[] enclosingEnds() {
        int[] ends = new int[sql.all().size()];
        var open = new ArrayDeque<Integer>(List.of(ends.length));
        for (int at = 0; at < ends.length; at++) {
            if (open.getFirst() == at) {
                open.pop();
            }
            ends[at] = open.getFirst();
            if (sql.closer(at) > at) {
                open.push(sql.closer(at));
            }
        }
        return ends;
    }
}
