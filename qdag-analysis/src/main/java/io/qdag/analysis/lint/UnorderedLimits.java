package io.qdag.analysis.lint;

import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlOutline.Range;
import io.qdag.api.sql.SqlToken;
import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.GraphSet;
import io.qdag.core.graph.NodeDefinition;
import java.util.Optional;
import java.util.stream.IntStream;

/** A limit that keeps some rows without saying which. */
final class UnorderedLimits implements Rule {
    private static final String CODE = "UNORDERED_LIMIT";

    @Override
    public void check(GraphDefinition graph, GraphSet all, Findings findings) {
        for (NodeDefinition node : graph.nodes().values()) {
            Query.of(node).ifPresent(query -> {
                for (int at = 0; at < query.size(); at++) {
                    if (query.sql().is(at, "LIMIT") && isArbitrary(query, at)) {
                        findings.warn(
                                CODE,
                                query.span(at),
                                node.name(),
                                "Without ORDER BY, which rows this LIMIT keeps is up to the database.",
                                "Add ORDER BY, or remove the LIMIT to get every row.");
                    }
                }
            });
        }
    }

    private static boolean isArbitrary(Query query, int limit) {
        SqlOutline sql = query.sql();
        SqlToken count = query.token(limit + 1);
        int opener = query.opener(limit);
        Range scope = opener < 0 ? sql.all() : sql.inside(opener);
        Optional<Range> select = sql.clause(scope, "SELECT");
        if (select.isEmpty()
                || (count.kind() != SqlToken.Kind.NUMBER && !sql.is(limit + 1, "?"))
                || count.text().equals("0")
                || sql.is(opener - 1, "EXISTS")
                // An inner ORDER BY counts too: engines keep a subquery's order in practice.
                || IntStream.range(scope.from(), limit).anyMatch(at -> ordersRows(query, at))) {
            return false;
        }
        if (sql.clause(scope, "GROUP").isPresent()) {
            return true;
        }
        // One row of a filtered table is a look-up by key; a list of constants asks only whether there are rows.
        boolean lookUp = count.text().equals("1") && sql.clause(scope, "WHERE").isPresent();
        // Sources have too many aggregates to list, so a list of nothing but calls and constants is taken for one row.
        boolean namesColumn = sql.split(select.get(), ",").stream()
                .anyMatch(item ->
                        sql.is(item.from(), "*") || (query.token(item.from()).isName() && !sql.isCall(item.from())));
        return namesColumn && !lookUp;
    }

    private static boolean ordersRows(Query query, int at) {
        return query.sql().is(at, "ORDER", "BY") && !query.sql().is(query.opener(at) - 1, "OVER");
    }
}
