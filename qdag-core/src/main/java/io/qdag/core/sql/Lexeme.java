package io.qdag.core.sql;

import io.qdag.api.sql.SqlToken;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A token or a placeholder of a template.
 *
 * @param gap the white space and comments before it
 * @param token for a placeholder, a symbol that nothing else is
 */
public record Lexeme(String gap, SqlToken token, @Nullable Placeholder placeholder) {
    static Lexeme of(String gap, Placeholder placeholder) {
        return new Lexeme(
                gap, new SqlToken(SqlToken.Kind.SYMBOL, "{{}}", placeholder.start(), placeholder.end()), placeholder);
    }

    public boolean is(String wordOrSymbol) {
        return token.is(wordOrSymbol);
    }

    public boolean is(Placeholder.Form form) {
        return placeholder != null && placeholder.form() == form;
    }

    public boolean isAny(Set<String> wordsOrSymbols) {
        return token.isAny(wordsOrSymbols);
    }

    /** How it changes the depth of brackets. */
    public int nesting() {
        return is("(") || is("[") || is("{") ? 1 : is(")") || is("]") || is("}") ? -1 : 0;
    }
}
