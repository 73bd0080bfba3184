package io.qdag.analysis.lint;

import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.GraphSet;
import io.qdag.core.graph.NodeDefinition;
import java.util.Set;

/** In SQLite, 7 / 2 is 3. Only a division of what are certainly integers, such as counts, is reported. */
final class IntegerDivisions implements Rule {
    private static final Set<String> SAME_PRECEDENCE = Set.of("*", "/", "%");
    private static final Set<String> BEFORE_OPERAND =
            Set.of("SELECT", "DISTINCT", "WHERE", "HAVING", "AND", "OR", "NOT", "ON", "BY", "WHEN", "THEN", "ELSE");

    private final KnownColumns columns;

    IntegerDivisions(KnownColumns columns) {
        this.columns = columns;
    }

    @Override
    public void check(GraphDefinition graph, GraphSet all, Findings findings) {
        for (NodeDefinition node : graph.nodes().values()) {
            if (node.type().equals("SQLITE")) {
                Query.of(node).ifPresent(query -> {
                    var numbers = new WholeNumbers(query, columns.in(graph));
                    for (int at = 1; at < query.size(); at++) {
                        int division = startsProduct(query, at) ? truncatingDivision(query, numbers, at) : -1;
                        if (division >= 0) {
                            findings.warn(
                                    "INTEGER_DIVISION",
                                    query.span(division),
                                    node.name(),
                                    "Both sides are integers, so SQLite drops the fraction: 7 / 2 is 3.",
                                    "Start with '1.0 *' to keep it, or write CAST(... AS INTEGER) if that is meant.");
                        }
                    }
                });
            }
        }
    }

    private static boolean startsProduct(Query query, int at) {
        int before = at - 1;
        // A sign belongs to its operand, so the product goes on through it.
        if (query.token(before).isAny(Set.of("-", "+"))
                && query.token(before - 1).isAny(SAME_PRECEDENCE)) {
            return false;
        }
        return query.token(before).isAny(BEFORE_OPERAND)
                || query.token(before).isAny(Set.of("(", ",", "+", "-", "=", "<", ">"));
    }

    /** The first division in a product whose operands up to there are all integers, or -1. */
    private static int truncatingDivision(Query query, WholeNumbers numbers, int start) {
        for (int at = start; at < query.size() && numbers.isWholeOperand(at); ) {
            int operator = numbers.afterOperand(at);
            if (at > start && query.token(at - 1).is("/")) {
                return isMeant(query, at, operator) ? -1 : at - 1;
            }
            if (!query.token(operator).isAny(SAME_PRECEDENCE)) {
                break;
            }
            at = operator + 1;
        }
        return -1;
    }

    /** Bucketing, as in {@code n / 10 * 10}, and a cast to an integer both want the fraction dropped. */
    private static boolean isMeant(Query query, int divisor, int after) {
        int next = query.token(after).is(")") ? after + 1 : after;
        return (query.token(next).is("*")
                        && query.token(next + 1)
                                .text()
                                .equals(query.token(divisor).text()))
                || (query.token(after).is("AS") && query.token(after + 1).isAny(Set.of("INTEGER", "INT")));
    }
}
