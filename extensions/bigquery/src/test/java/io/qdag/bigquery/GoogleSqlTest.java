package io.qdag.bigquery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qdag.api.error.InvalidProjectException;
import io.qdag.api.sql.SqlBuilder;
import io.qdag.api.sql.SqlLexer;
import io.qdag.api.sql.SqlLexicon;
import io.qdag.api.sql.SqlToken;
import io.qdag.api.value.Json;
import java.io.IOException;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoogleSqlTest extends Project {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '§', textBlock = """
            {{.v}} => "it's" => 'it\\'s'
            {{.v}} => "tail\\\\" => 'tail\\\\'
            {{.v}} => "a\\nb\\u0000" => 'a\\u000ab\\u0000'
            1-{{.v}} => -5 => 1-(-5)
            {{.v}} => [0.1, 9223372036854775807] => 0.1, 9223372036854775807
            {{.v}} => 9223372036854775808 => (BIGNUMERIC '9223372036854775808')
            {{.v}} => 1.00000000000000000001 => (BIGNUMERIC '1.00000000000000000001')
            {{#.v}} => "a`b\\\\" => `a\\`b\\\\`
            {{?.v}} => {"c": {"startsWith": "%"}} => STARTS_WITH(`c`, '%')
            'it\\'s', {{.v}} => 1 => 'it\\'s', 1
            "it's", r'\\'', '''a'b''', {{.v}} => 1 => "it's", r'\\'', '''a'b''', 1
            """)
    void valuesStayValues(String template, String value, String sent) throws IOException {
        run(QUICK, "sql: |\n  SELECT " + template + " # it's all", Json.object().set("v", Json.parse(value)));

        assertThat(server.onlyJob().at("/configuration/query/query").stringValue())
                .contains(sent)
                .doesNotContain("all");
    }

    @Test
    void anyTextIsOneTokenWhateverStandsAroundIt() {
        var random = new Random(1);
        String alphabet = "'\"`\\#-/*\n\rrb {}";
        for (int round = 0; round < 5000; round++) {
            String text = random.ints(1 + random.nextInt(6), 0, alphabet.length())
                    .mapToObj(index -> alphabet.substring(index, index + 1))
                    .collect(Collectors.joining());
            var sql = new SqlBuilder().append("(");
            new GoogleSql().appendText(sql, text);
            sql.append("," + new GoogleSql().identifier(text) + ",'end')");

            assertThat(SqlLexer.tokens(sql.build().text(), SqlLexicon.GOOGLE))
                    .extracting(SqlToken::kind)
                    .hasToString("[SYMBOL, STRING, SYMBOL, QUOTED_NAME, SYMBOL, STRING, SYMBOL]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '§', textBlock = """
            'a\\', {{.v}} --' => inside a SQL string
            "{{.v}}" => inside a SQL string
            '''a' {{.v}} 'b''' => inside a SQL string
            1 # {{.v}} => inside a SQL comment
            r{{.v}} => cannot touch a word
            'it\\' => write a backslash before it
            """)
    void aPlaceholderThatBigQueryWouldReadAsPartOfSomethingElseDoesNotLoad(String template, String message) {
        assertThatThrownBy(() -> engine(QUICK, "sql: |\n  SELECT " + template).build())
                .isInstanceOf(InvalidProjectException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aFragmentIsReadByTheSameRules() throws IOException {
        assertThat(rows("sql: |\n  SELECT {{! \"`a b`, \\\"it's\\\"\" }} FROM `p-1.d.t`"))
                .hasToString(THREE_ROWS);
        assertThat(failure("sql: |\n  SELECT {{! \"1 # gone\" }} FROM t").summary())
                .contains("holds a comment");
    }
}
