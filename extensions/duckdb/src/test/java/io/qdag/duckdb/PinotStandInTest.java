package io.qdag.duckdb;

import static io.qdag.duckdb.Queries.cells;
import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.sql.BoundSql;
import io.qdag.api.sql.SqlQuery;
import io.qdag.api.sql.SqlSource;
import io.qdag.api.value.Json;
import io.qdag.api.value.Page;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The services tests hold the same translations against a real Pinot. */
class PinotStandInTest {
    @AutoClose
    private static final SqlSource SOURCE = DuckDbSourceType.of("local", Map.of("t", Json.parse("""
            [{"n": 7, "s": "plain", "ts": "2023-11-12 22:13:20.123"},
             {"n": 2, "s": "b", "ts": "2023-12-01 00:00:00"},
             {"n": null, "s": "b", "ts": "2023-12-02 00:00:00"}]""")), Map.of());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT n / 2, n / 0, CAST(n / 2 AS INT), round(n, 5) FROM t WHERE n = 7                   | [3.5,null,3,5]
            SELECT n FROM t ORDER BY n                                                                | [null] [2] [7]
            SELECT n FROM t ORDER BY n DESC LIMIT 1, 2 OPTION(timeoutMs=5)                            | [2] [null]
            SELECT n FROM t ORDER BY n OPTION(enableNullHandling=true)                                | [2] [7] [null]
            SELECT count(*), sum(n), min(n), avg(n) FROM t WHERE n > 100                              | [0,0,null,null]
            SELECT sum(n) FILTER (WHERE s = 'b'), distinctCount(s), percentile(n, 50), max(ts) FROM t | [2,2,7,1701475200000]
            SELECT strpos(s, 'l'), substr(s, 1, 3), concat(s, n, '-') FROM t WHERE REGEXP_LIKE(s, 'ai') | [1,'la','plain-7']
            SELECT dateTrunc('MONTH', ts), dayOfWeek(ts), toDateTime(ts, 'yyyy-MM') FROM t WHERE n = 7 | [1698796800000,7,'2023-11']
            SELECT year(fromDateTime('2001-02', 'yyyy-MM')), toEpochDays(86400000) FROM t WHERE n = 7 | [2001,1]
            SELECT s, count(*) FROM t GROUP BY s LIMIT 1                                              | ['b',2]
            """)
    void pinotsSqlGivesPinotsRows(String sql, String rows) throws Exception {
        assertThat(cells(Queries.send(SOURCE, SqlQuery.of("PINOT", BoundSql.of(sql)))))
                .isEqualTo(rows);
    }

    @Test
    void columnsHavePinotsNamesAndTypes() throws Exception {
        JsonNode columns = Queries.send(
                        SOURCE, SqlQuery.of("PINOT", BoundSql.of("SELECT COUNT(*), sum(n), count(*) + 1 more FROM t")))
                .path("columns");

        assertThat(columns.findValuesAsString("name")).containsExactly("count(*)", "sum(n)", "more");
        assertThat(columns.findValuesAsString("type")).containsExactly("integer", "number", "number");
    }

    @Test
    void aPageOfGroupsComesInTheOrderOfTheirKeys() throws Exception {
        var query = new SqlQuery(
                "PINOT", BoundSql.of("SELECT s, count(*) FROM t GROUP BY s"), Map.of(), new Page(1, 5), false);

        assertThat(cells(Queries.send(SOURCE, query))).isEqualTo("['plain',1]");
    }

    @Test
    void aSqlNodeKeepsDuckDbsOwnMeanings() throws Exception {
        assertThat(cells(Queries.sql(SOURCE, "SELECT strpos('plain', 'l'), sum(n) FROM t WHERE n > 100")))
                .isEqualTo("[2,null]");
    }
}
