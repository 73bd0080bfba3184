package io.qdag.core.sql;

import io.qdag.api.sql.SqlLexer;
import java.util.Optional;

/** Holds SQL that is already bound to the rule that templates meet. */
public final class ReadOnlySql {
    private ReadOnlySql() {}

    /** Why a text is not one read-only statement, if it is not. */
    public static Optional<String> fault(String sql) {
        try {
            StatementRules.check(new Lexemes(SqlLexer.tokens(sql).stream()
                    .map(token -> new Lexeme(" ", token, null))
                    .toList()));
            return Optional.empty();
        } catch (TemplateException fault) {
            return Optional.of(String.valueOf(fault.getMessage()));
        }
    }
}
