package io.qdag.core.expression;

import static io.qdag.core.Specs.engine;
import static io.qdag.core.Specs.failure;
import static io.qdag.core.Specs.json;
import static io.qdag.core.Specs.problem;
import static io.qdag.core.Specs.run;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MacrosTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {a: .n, b: [.n + 1, 2.50, true, null], 'c d': '"x"'}                    => {a: 2, b: [3, 2.50, true, null], 'c d': 'x'}
            {$do: [.n, . * 2, '. + 1 # a comment', '[., .]']}                       => [5, 5]
            {$let: {a: .n, b: $a * 10}, $do: [$a + $b]}                             => 22
            [{$let: {a: 1}, $do: $a}, .n]                                           => [1, 2]
            {$if: .n > 1, $then: {big: true}, $else: 0}                             => {big: true}
            {$match: .n, $cases: {1: '"one"', 2: .n * 2}}                           => 4
            {$match: .n, $cases: {'2': 1, NO: 2}, $else: -1}                        => -1
            {$match: .none, $cases: {null: {$match: .n, $cases: {2: 7}}}}           => 7
            {$do: [.rows, {$mapEach: .v}]}                                          => [1, 3]
            {$do: [.rows, {$filter: .k == "b"}]}                                    => [{k: 'b'}]
            {$do: [.rows, {$groupBy: .k, $groups: {k: '.[0].k', v: map(.v) | add}}]} => [{k: 'a', v: 4}, {k: 'b', v: null}]
            """)
    void structureStandsForJq(String expression, String result) {
        assertThat(run(
                        engine("out: {type: JQ, jq: " + expression + "}"),
                        "{n: 2, rows: [{k: 'a', v: 1}, {k: 'b'}, {k: 'a', v: 3}]}"))
                .isEqualTo(json(result));
    }

    @Test
    void aMatchWithoutACaseOrElseFails() {
        assertThat(failure("out: {type: JQ, jq: {$match: '\"x\"', $cases: {a: 1}}}"))
                .hasMessageContaining("no case for \"x\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"empty", "1, 2", "range(1e15)"})
    void anExpressionYieldsExactlyOneValue(String expression) {
        assertThat(failure("out: {type: JQ, jq: '" + expression + "'}")).hasMessageContaining("[...]");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {$mapeach: .}                 => Did you mean '$mapEach'?
            {$if: true, $then: 1}         => do not make a macro
            {$filter: ., a: 1}            => beside a macro
            {$do: []}                     => at least one step
            {$let: {$a: 1}, $do: 1}       => without the '$'
            {$do: ['1) | (2']}            => INVALID_EXPRESSION
            """)
    void aMalformedMacroDoesNotLoad(String expression, String cause) {
        assertThat(problem(engine("out: {type: JQ, jq: " + expression + "}")).render())
                .contains(cause);
    }
}
