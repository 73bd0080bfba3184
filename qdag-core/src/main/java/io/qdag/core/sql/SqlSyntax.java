package io.qdag.core.sql;

import java.util.Optional;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Calcite's opinion of a statement. It takes a quarter of a second to load, so nothing asks without need. */
public final class SqlSyntax {
    private static final SqlParser.Config LENIENT = SqlParser.config()
            .withParserFactory(SqlBabelParserImpl.FACTORY)
            .withConformance(SqlConformanceEnum.BABEL)
            .withQuoting(Quoting.DOUBLE_QUOTE)
            .withUnquotedCasing(Casing.UNCHANGED)
            .withIdentifierMaxLength(Integer.MAX_VALUE);

    private SqlSyntax() {}

    /**
     * Why a statement does not parse.
     *
     * @param offset where in it the parser stopped
     */
    public record Fault(String message, int offset) {}

    public static Optional<Fault> fault(String sql) {
        try {
            SqlParser.create(sql, LENIENT).parseStmt();
            return Optional.empty();
        } catch (SqlParseException failure) {
            String message = String.valueOf(failure.getMessage())
                    .lines()
                    .findFirst()
                    .orElse("")
                    .replaceFirst(" at line \\d+, column \\d+\\.?", "");
            int offset = 0;
            if (failure.getPos() != null) {
                for (int line = 1; line < failure.getPos().getLineNum(); line++) {
                    offset = sql.indexOf('\n', offset) + 1;
                }
                offset += Math.max(0, failure.getPos().getColumnNum() - 1);
            }
            return Optional.of(new Fault(message, Math.min(offset, sql.length())));
        }
    }
}
