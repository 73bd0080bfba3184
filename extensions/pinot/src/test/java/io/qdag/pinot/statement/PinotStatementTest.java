package io.qdag.pinot.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.sql.BoundSql;
import io.qdag.api.sql.SqlOutline;
import io.qdag.api.sql.SqlQuery;
import io.qdag.api.value.Page;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PinotStatementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a FROM t                                            | SELECT a FROM t LIMIT 101                                      | 0
            SELECT a FROM t WHERE b = 'limit 3' /* LIMIT 4 */          | SELECT a FROM t WHERE b = 'limit 3' LIMIT 101                  | 0
            SELECT "limit", t.offset FROM t limit 3                    | SELECT "limit", t.offset FROM t LIMIT 3                        | 0
            SELECT a FROM t LIMIT 99999999999999999999                 | SELECT a FROM t LIMIT 101                                      | 0
            SELECT a FROM t LIMIT 2 OFFSET 5                           | SELECT a FROM t LIMIT 7                                        | 5
            SELECT a FROM t ORDER BY a LIMIT 5, 2                      | SELECT a FROM t ORDER BY a LIMIT 2 OFFSET 5                    | 0
            SELECT DISTINCT a AS b FROM t OFFSET 5 ROWS FETCH NEXT 2 ROWS ONLY | SELECT DISTINCT a AS b FROM t ORDER BY a LIMIT 7       | 5
            SELECT a, count(*) FROM t GROUP BY a LIMIT 3               | SELECT a, count(*) FROM t GROUP BY a ORDER BY a LIMIT 3        | 0
            SELECT a, sum(b) FROM t GROUP BY a ORDER BY 2 LIMIT 5, 2   | SELECT a, sum(b) FROM t GROUP BY a ORDER BY 2 LIMIT 7          | 5
            SELECT a FROM t GROUP BY a HAVING sum(b) > 1 ORDER BY a LIMIT 2 | SELECT a FROM t GROUP BY a HAVING sum(b) > 1 ORDER BY a LIMIT 1000001 | 0
            SELECT a FROM t WHERE b IN ('adoption (pets') OPTION(x=1)  | SELECT a FROM t WHERE b IN ('adoption (pets') LIMIT 101        | 0
            """)
    void everyQueryEndsInALimitThatCoversTheRowsItMeans(String written, String sent, int skipped) {
        assertThat(statement(written).sql()).isEqualTo(sent);
        assertThat(statement(written).window().start()).isEqualTo(skipped);
    }

    @Test
    void aPageIsTakenFromWithinTheQuerysOwnLimit() {
        String sql = "SELECT a, count(*) FROM t GROUP BY a ORDER BY a LIMIT 10 OFFSET 20";

        assertThat(statement(sql, Map.of(), new Page(8, 5)).window()).isEqualTo(new Page(28, 2));
        assertThat(statement(sql, Map.of(), new Page(12, 5)).window().count()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            WHERE (1 = 1)                                        |
            WHERE 1=1 AND a > 1                                  | WHERE a > 1
            WHERE a > 1 AND(1 = 1)AND b < 2                      | WHERE a > 1 AND b < 2
            WHERE a > 1 OR NOT (1 = 0)                           |
            WHERE (FALSE OR a > 1) AND NOT (TRUE AND b < 2)      | WHERE (a > 1) AND NOT (b < 2)
            WHERE a BETWEEN 0 AND 1 AND TRUE                     | WHERE a BETWEEN 0 AND 1
            WHERE a = TRUE AND a + 1 = 1 AND b = '1 = 1'         | WHERE a = TRUE AND a + 1 = 1 AND b = '1 = 1'
            WHERE a > 1 AND (1 = 0)                              | WHERE ("$docId" IS NULL AND "$docId" IS NOT NULL)
            WHERE a > 1 AND (c IS NULL AND c IS NOT NULL)        | WHERE (c IS NULL AND c IS NOT NULL)
            WHERE a > 1 OR (c IS NULL AND c IS NOT NULL)         | WHERE a > 1
            WHERE c IS NULL AND d IS NOT NULL                    | WHERE c IS NULL AND d IS NOT NULL
            WHERE CASE WHEN NOT TRUE OR a > 1 THEN 1 END = 1     | WHERE CASE WHEN a > 1 THEN 1 END = 1
            WHERE CASE WHEN NOT (a NOT IN (1) OR b) THEN 1 END   | WHERE CASE WHEN (((a IN (1)) = FALSE OR b)) = FALSE THEN 1 END
            WHERE CASE WHEN NOT (1 = 0) THEN 1 END = 1 AND TRUE  | WHERE CASE WHEN (1 = 1) THEN 1 END = 1
            """)
    void constantConditionsAreFoldedAway(String written, String sent) {
        assertThat(statement("SELECT a FROM t " + written + " ORDER BY a").sql())
                .isEqualTo("SELECT a FROM t " + (sent == null ? "" : sent + " ") + "ORDER BY a LIMIT 101");
    }

    @Test
    void constantsAreFoldedInFiltersAndHavingToo() {
        assertThat(statement("SELECT count(*) FILTER (WHERE (1 = 1)) AS n FROM t")
                        .sql())
                .isEqualTo("SELECT count(*) AS n FROM t LIMIT 101");
        assertThat(statement("SELECT a, sum(b) AS n FROM t GROUP BY a HAVING (\"n\" > 1 AND \"n\" IS NOT NULL)")
                        .sql())
                .isEqualTo("SELECT a, sum(b) AS n FROM t GROUP BY a HAVING (\"n\" > 1) LIMIT 1000001");
        PinotStatement none = statement("SELECT a, sum(b) FROM t GROUP BY a HAVING (1 = 0)");
        assertThat(none.sql()).doesNotContain("HAVING");
        assertThat(none.window().count()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'O''Brien'                      | 'O''Brien'
            ''''                            | ''''
            'two''''quotes'                 | replace('two''~''~quotes', '~', '')
            9223372036854775807             | 9223372036854775807
            18455751272964292609            | '18455751272964292609'
            (-18455751272964292609)         | ('-18455751272964292609')
            b -18455751272964292609         | b -'18455751272964292609'
            0.30000000000000004             | 0.30000000000000004
            12345678901234567890.123456789  | '12345678901234567890.123456789'
            """)
    void literalsThatPinotWouldMisreadAreRespelt(String written, String sent) {
        assertThat(statement("SELECT a FROM t WHERE a = " + written).sql())
                .isEqualTo("SELECT a FROM t WHERE a = " + sent + " LIMIT 101");
    }

    @Test
    void serversAreToldNotToTrimGroupsUnlessTheAuthorSaysOtherwise() {
        String sql = "SELECT a, count(*) FROM t GROUP BY a ORDER BY 2 DESC LIMIT 3";

        assertThat(statement(sql).options()).containsEntry("minServerGroupTrimSize", "-1");
        assertThat(statement(sql + " OPTION(minServerGroupTrimSize = 5000)").options())
                .containsEntry("minServerGroupTrimSize", "5000");
    }

    @Test
    void aMultiStageQueryKeepsItsHintsConstantsAndInnerLimits() {
        String sql = "SELECT /*+ hint */ a FROM (SELECT a FROM t WHERE (1 = 0) LIMIT 3) GROUP BY a";

        assertThat(statement(sql, Map.of("useMultistageEngine", "true"), new Page(4, 2))
                        .sql())
                .isEqualTo(sql + " LIMIT 2 OFFSET 4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT a FROM t LIMIT (-1)                          | whole numbers
            SELECT a FROM t LIMIT 1.5                           | whole numbers
            SELECT a FROM t LIMIT                               | whole numbers
            SELECT count(*) FROM t HAVING count(*) > 5          | ignores HAVING
            SELECT a FROM t GROUP BY a HAVING a > 5             | ignores HAVING
            SELECT gapfill(a) FROM (SELECT a FROM t) LIMIT 500  | ten rows
            SELECT a FROM t OPTION(a=1;b=2)                     | needs a value without
            """)
    void whatPinotWouldQuietlyGetWrongIsRefused(String sql, String words) {
        assertThatThrownBy(() -> statement(sql))
                .isInstanceOf(QdagException.class)
                .hasMessageContaining(words);
    }

    @Test
    void oneOptionCannotCarryAnother() {
        assertThatThrownBy(() -> statement("SELECT a FROM t", Map.of("a", "1;timeoutMs=9"), null))
                .hasMessageContaining("without ';'");
        assertThatThrownBy(() -> statement("SELECT a FROM t", Map.of("a=1;b", "2"), null))
                .hasMessageContaining("option's name");
    }

    @Test
    void brokenSqlIsSentOrRefusedButNeverCrashes() {
        String[] pieces =
                ("SELECT FROM WHERE HAVING GROUP ORDER BY CASE WHEN THEN END FILTER OPTION LIMIT DISTINCT AND OR NOT"
                                + " BETWEEN IS NULL TRUE AS count a ( ( ) ) , . - = 1 '''''' ' 99999999999999999999")
                        .split(" ", -1);
        var random = new Random(7);
        for (int round = 0; round < 20_000; round++) {
            String sql = random.ints(random.nextInt(12), 0, pieces.length)
                    .mapToObj(index -> pieces[index])
                    .collect(Collectors.joining(" "));
            try {
                assertThat(statement(sql).sql()).as(sql).contains(" LIMIT ");
                assertThat(new SqlOutline(sql).selectList())
                        .as(sql)
                        .allMatch(item -> item.expression().size() > 0);
            } catch (QdagException refusal) {
                assertThat(refusal.code()).as(sql).isIn(ErrorCode.INVALID_VALUE, ErrorCode.SQL_FAILED);
            }
        }
    }

    private static PinotStatement statement(String sql) {
        return statement(sql, Map.of(), null);
    }

    private static PinotStatement statement(String sql, Map<String, String> options, Page page) {
        return PinotStatement.of(new SqlQuery("PINOT", BoundSql.of(sql), options, page, false), Map.of(), 100);
    }
}
