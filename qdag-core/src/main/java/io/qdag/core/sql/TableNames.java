package io.qdag.core.sql;

import io.qdag.api.sql.SqlToken;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the tables that a statement reads, without its common table expressions and table functions. */
public final class TableNames {
    private static final Set<String> AFTER_FROM = Set.of(
            "WHERE",
            "GROUP",
            "HAVING",
            "WINDOW",
            "QUALIFY",
            "ORDER",
            "LIMIT",
            "UNION",
            "INTERSECT",
            "EXCEPT",
            "SELECT",
            "VALUES",
            "WITH");

    /** What is known inside one pair of brackets. */
    private static final class Scope {
        final Set<String> defined = new HashSet<>();
        boolean isQuery;
        boolean inFrom;
        boolean expectsTable;
    }

    private TableNames() {}

    /** The last part of each table's name, as often as it is named. */
    public static List<SqlToken> in(Lexemes sql) {
        var tables = new ArrayList<SqlToken>();
        var scopes = new ArrayDeque<>(List.of(new Scope()));
        for (int index = 0; index < sql.size(); index++) {
            Lexeme lexeme = sql.get(index);
            Lexeme before = sql.get(index - 1);
            Scope scope = scopes.getFirst();
            // After a dot even a keyword is a column.
            if (before.is(".") && lexeme.token().isName() && !scope.expectsTable) {
                continue;
            }
            boolean expected = scope.expectsTable;
            scope.expectsTable = false;
            if (lexeme.nesting() > 0) {
                var inner = new Scope();
                inner.inFrom = expected;
                inner.expectsTable = expected;
                scopes.push(inner);
            } else if (lexeme.nesting() < 0) {
                scopes.pop();
            } else if (lexeme.is("FROM")) {
                // Not the FROM of extract(year FROM x) or of IS DISTINCT FROM.
                if ((scope.isQuery || index == 0 || before.is("(")) && !before.is("DISTINCT")) {
                    scope.inFrom = true;
                    scope.expectsTable = true;
                }
            } else if (lexeme.isAny(AFTER_FROM)) {
                scope.isQuery = true;
                scope.inFrom = false;
            } else if (lexeme.is("JOIN")
                    || (lexeme.is(",") && scope.inFrom)
                    || (expected
                            && (lexeme.is("LATERAL")
                                    || lexeme.is(".")
                                    || sql.get(index + 1).is(".")))) {
                scope.expectsTable = true;
            } else if (lexeme.token().isName()) {
                String name = lexeme.token().name().toLowerCase(Locale.ROOT);
                if (isDefinition(sql, index)) {
                    scope.defined.add(name);
                } else if (expected
                        && !sql.get(index + 1).is("(")
                        && !isBuiltFromFragment(sql, index)
                        && scopes.stream().noneMatch(open -> open.defined.contains(name))) {
                    tables.add(lexeme.token());
                }
            }
        }
        return tables;
    }

    private static boolean isBuiltFromFragment(Lexemes sql, int index) {
        return sql.get(index + 1).is(Placeholder.Form.FRAGMENT)
                && sql.get(index + 1).gap().isEmpty();
    }

    /** {@code WITH name [(columns)] AS [[NOT] MATERIALIZED] (}. */
    private static boolean isDefinition(Lexemes sql, int index) {
        if (!sql.get(index - 1).isAny(Set.of("WITH", "RECURSIVE", ","))) {
            return false;
        }
        int as = sql.get(index + 1).is("(") ? sql.closing(index + 1) + 1 : index + 1;
        return sql.get(as).is("AS") && sql.get(as + 1).isAny(Set.of("(", "NOT", "MATERIALIZED"));
    }
}
