package io.qdag.analysis.lint;

import io.qdag.api.node.Dependency;
import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlOutline.Range;
import io.qdag.api.sql.SqlToken;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells which SQL expressions certainly give integers. */
final class WholeNumbers {
    private static final Set<String> COUNTS =
            Set.of("COUNT", "COUNTIF", "COUNT_IF", "DISTINCTCOUNT", "DISTINCTCOUNTHLL");
    private static final Set<String> KEEP_TYPE = Set.of("SUM", "MIN", "MAX", "ABS", "COALESCE", "IFNULL", "NULLIF");
    private static final Set<String> OPERATORS = Set.of("+", "-", "*", "%", ",");

    private final Query query;
    private final SqlOutline sql;
    private final Map<String, Columns> known;
    private final Map<String, String> nodesByAlias;
    private final boolean flat;

    WholeNumbers(Query query, Map<String, Columns> known) {
        this.query = query;
        this.sql = query.sql();
        this.known = known;
        this.nodesByAlias = query.template().isLocal() ? query.nodesByAlias() : Map.of();
        this.flat = query.isFlat();
    }

    boolean isWhole(Range expression) {
        for (int at = expression.from(); at < expression.to(); ) {
            if (query.token(at).isAny(OPERATORS)) {
                at++;
            } else if (isWholeOperand(at)) {
                at = afterOperand(at);
            } else {
                return false;
            }
        }
        return expression.size() > 0;
    }

    /** The position after the number, column, call or bracket that starts at one. */
    int afterOperand(int at) {
        if (sql.isCall(at)) {
            int end = sql.afterCall(at);
            return sql.is(end, "OVER") && end + 1 < query.size() ? sql.closer(end + 1) + 1 : end;
        }
        return sql.is(at + 1, ".") ? at + 3 : sql.closer(at) + 1;
    }

    boolean isWholeOperand(int at) {
        SqlToken token = query.token(at);
        if (token.kind() == SqlToken.Kind.NUMBER) {
            return token.text().chars().allMatch(Character::isDigit) && !sql.is(at + 1, ".") && !sql.is(at - 1, ".");
        } else if (token.is("(")) {
            return isWhole(sql.inside(at));
        } else if (token.is("CASE")) {
            return isWholeCase(sql.inside(at));
        } else if (sql.isCall(at)) {
            // Pinot's sum, min and max are doubles, so only a local engine is trusted to keep the type.
            return token.isAny(COUNTS)
                    || (token.isAny(KEEP_TYPE) && query.template().isLocal() && isWhole(sql.inside(at + 1)));
        } else if (!token.isName()) {
            return false;
        } else if (sql.is(at + 1, ".")) {
            return holdsIntegers(nodesByAlias.get(query.lowerName(at)), at + 2);
        }
        List<Dependency> tables = query.template().tables();
        return flat
                && tables.stream().anyMatch(table -> holdsIntegers(table.name(), at))
                && tables.stream()
                        .allMatch(table -> known.containsKey(table.name())
                                && known.get(table.name())
                                        .find(token.name())
                                        .map(Columns.Known::whole)
                                        .orElse(true));
    }

    private boolean isWholeCase(Range body) {
        Set<String> results = Set.of("THEN", "ELSE");
        for (int at = sql.find(body, results); at < body.to(); at = sql.find(new Range(at + 1, body.to()), results)) {
            if (!isWhole(new Range(at + 1, sql.find(new Range(at + 1, body.to()), Set.of("WHEN", "ELSE"))))) {
                return false;
            }
        }
        return true;
    }

    private boolean holdsIntegers(@Nullable String node, int column) {
        return Optional.ofNullable(node)
                .map(known::get)
                .flatMap(columns -> columns.find(query.token(column).name()))
                .filter(Columns.Known::whole)
                .isPresent();
    }
}
