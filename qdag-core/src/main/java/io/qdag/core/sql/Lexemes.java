package io.qdag.core.sql;

import io.qdag.api.sql.SqlLexicon;
import io.qdag.api.sql.SqlToken;
import java.util.List;
import java.util.function.Function;

/** A template's lexemes. Reading past either end gives one that matches nothing, so patterns need no bounds checks. */
public record Lexemes(List<Lexeme> all) {
    private static final Lexeme NOTHING = new Lexeme(" ", new SqlToken(SqlToken.Kind.SYMBOL, "", 0, 0), null);

    public int size() {
        return all.size();
    }

    public Lexeme get(int index) {
        return index >= 0 && index < all.size() ? all.get(index) : NOTHING;
    }

    /** The index of the bracket that closes the one at an index. Brackets are known to be balanced. */
    public int closing(int open) {
        int index = open;
        for (int depth = get(open).nesting();
                depth > 0 && index < size();
                depth += get(index).nesting()) {
            index++;
        }
        return index;
    }

    /** The text from one index up to another, with something standing in for each placeholder. */
    public String text(int from, int to, Function<Placeholder, String> standIn) {
        var text = new StringBuilder();
        for (int index = from; index < to; index++) {
            Lexeme lexeme = get(index);
            text.append(index == from ? "" : lexeme.gap())
                    .append(lexeme.placeholder() == null ? lexeme.token().text() : standIn.apply(lexeme.placeholder()));
        }
        return text.toString();
    }

    /**
     * The same shape with standard quotes and no comments, for a parser that knows no other. Each lexeme keeps its
     * length, but what stood inside quotes may be blotted out.
     */
    Lexemes asStandard(SqlLexicon lexicon) {
        return lexicon == SqlLexicon.STANDARD
                ? this
                : new Lexemes(all.stream().map(Lexemes::asStandard).toList());
    }

    private static Lexeme asStandard(Lexeme lexeme) {
        SqlToken token = lexeme.token();
        String text = switch (token.kind()) {
            case STRING -> requoted(token.text(), "'");
            case QUOTED_NAME -> requoted(token.text(), "\"");
            default -> token.text();
        };
        return new Lexeme(
                lexeme.gap().replaceAll("[^\\n]", " "),
                new SqlToken(token.kind(), text, token.start(), token.end()),
                lexeme.placeholder());
    }

    private static String requoted(String text, String quote) {
        return quote + text.substring(1, text.length() - 1).replace(quote, "_") + quote;
    }
}
