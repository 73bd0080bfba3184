package io.qdag.analysis.lint;

import io.qdag.api.error.QdagException;
import io.qdag.api.error.SourceSpan;
import io.qdag.api.node.Dependency;
import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlToken;
import io.qdag.core.graph.NodeDefinition;
import io.qdag.core.sql.CompiledTemplate;
import io.qdag.core.sql.TableNames;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A node's SQL, with {@code ?} for each placeholder. Token positions are those of the template's lexemes. */
record Query(CompiledTemplate template, SqlOutline sql) {
    private static final Set<String> NOT_ALIASES = Set.of(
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
            "JOIN",
            "LEFT",
            "RIGHT",
            "FULL",
            "INNER",
            "CROSS",
            "NATURAL",
            "ON",
            "USING");

    /** Nothing if the node has no SQL, or has a fragment, which could hold any clause. */
    static Optional<Query> of(NodeDefinition node) {
        if (node.uses().templates().size() != 1
                || !node.uses().templates().getFirst().fragments().isEmpty()) {
            return Optional.empty();
        }
        CompiledTemplate template = node.uses().templates().getFirst();
        try {
            var sql = new SqlOutline(template.standardLexemes().all().stream()
                    .map(lexeme -> lexeme.placeholder() == null ? lexeme.token().text() : "?")
                    .collect(Collectors.joining(" ")));
            return Optional.of(new Query(template, sql))
                    .filter(_ -> sql.all().size() == template.lexemes().size());
        } catch (QdagException tooDeep) {
            return Optional.empty();
        }
    }

    int size() {
        return sql.all().size();
    }

    /** The token at a position, or one that matches nothing if there is none. */
    SqlToken token(int at) {
        return template.lexemes().get(at).token();
    }

    SourceSpan span(int at) {
        return template.written().span(token(at).start(), token(at).end());
    }

    /** The position of the nearest bracket or CASE that is open at a position, or -1. */
    int opener(int at) {
        int open = at - 1;
        while (open >= 0 && sql.closer(open) < at) {
            open--;
        }
        return open;
    }

    /** Whether there is one SELECT, so that a name means the same wherever it stands. */
    boolean isFlat() {
        return IntStream.range(0, size()).filter(at -> sql.is(at, "SELECT")).count() == 1 && sql.is(0, "SELECT");
    }

    /** For local SQL, the node that each alias or table name stands for, by its lower case. */
    Map<String, String> nodesByAlias() {
        var nodes = new HashMap<String, String>();
        var tables = new HashSet<>(TableNames.in(template.lexemes()));
        var declarations = new HashSet<Integer>();
        var ambiguous = new HashSet<String>();
        for (int at = 0; at < size(); at++) {
            if (tables.contains(token(at))) {
                int alias = sql.is(at + 1, "AS") ? at + 2 : at + 1;
                alias = token(alias).isName() && !token(alias).isAny(NOT_ALIASES) ? alias : at;
                declarations.addAll(List.of(at, alias));
                for (Dependency table : template.tables()) {
                    // A list after an alias renames the columns.
                    if (table.name().equalsIgnoreCase(token(at).name()) && !sql.is(alias + 1, "(")) {
                        String earlier = nodes.put(lowerName(alias), table.name());
                        if (earlier != null && !earlier.equals(table.name())) {
                            ambiguous.add(lowerName(alias));
                        }
                    }
                }
            }
        }
        // A name that also stands alone elsewhere may be a subquery's alias, or a column that holds a struct.
        for (int at = 0; at < size(); at++) {
            if (!declarations.contains(at)
                    && !token(at + 1).is(".")
                    && !token(at - 1).is(".")) {
                ambiguous.add(lowerName(at));
            }
        }
        nodes.keySet().removeAll(ambiguous);
        return nodes;
    }

    String lowerName(int at) {
        return token(at).name().toLowerCase(Locale.ROOT);
    }
}
