package io.qdag.jdbc;

import io.qdag.api.sql.SqlDialect;
import io.qdag.api.sql.SqlLexer;
import io.qdag.api.sql.SqlToken;
import io.qdag.api.sql.SqlToken.Kind;
import java.util.Optional;
import java.util.Set;

/**
 * Admits one query. Templates are held to that when they load, but a source can also be sent SQL directly, and a second
 * statement could end the read-only transaction or change the session.
 */
final class QueryGuard {
    private static final Set<String> OPENINGS = Set.of("SELECT", "WITH", "VALUES", "TABLE");

    private QueryGuard() {}

    static Optional<String> objection(String sql, SqlDialect dialect) {
        boolean backticksQuote = dialect.identifier("x").startsWith("`");
        boolean opened = false;
        for (SqlToken token = SqlLexer.next(sql, 0); token != null; token = SqlLexer.next(sql, token.end())) {
            if (token.kind() == Kind.UNCLOSED
                    || (token.text().startsWith("/*") && token.text().indexOf("/*", 2) >= 0)
                    || (token.text().startsWith("`") && !backticksQuote)) {
                return Optional.of("It has a backtick, a comment inside a comment, or a quote that never ends.");
            }
            if (token.is(";")) {
                return Optional.of("It has a semicolon.");
            }
            if (!opened && token.kind() != Kind.COMMENT && !token.is("(")) {
                if (!token.isAny(OPENINGS)) {
                    break;
                }
                opened = true;
            }
        }
        return opened ? Optional.empty() : Optional.of("It does not start with SELECT or WITH.");
    }
}
