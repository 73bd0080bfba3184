package io.qdag.core.schema;

import static io.qdag.core.Specs.failure;
import static io.qdag.core.Specs.graph;
import static io.qdag.core.Specs.json;
import static io.qdag.core.Specs.marked;
import static io.qdag.core.Specs.problem;
import static io.qdag.core.Specs.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.core.Engine;
import io.qdag.core.EngineBuilder;
import io.qdag.core.Specs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputSchemaTest {
    private static EngineBuilder taking(String schema, String expression) {
        return Engine.builder().graph("input: " + schema + "\n" + graph("out: {type: JQ, jq: '" + expression + "'}"));
    }

    @Test
    void defaultsApplyAtEveryDepth() {
        String schema =
                "{properties: {top: {default: 5}, page: {default: {}, properties: {start: {default: 0}}}, items: {items: {$ref: '#/$defs/item'}}}, $defs: {item: {properties: {n: {default: 1}}}}}";
        assertThat(run(taking(schema, "."), "{items: [{}, {n: 2}]}"))
                .isEqualTo(json("{items: [{n: 1}, {n: 2}], top: 5, page: {start: 0}}"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {properties: {country: {}}}                                     => {contry: 1}
            {properties: {f: {properties: {country: {}}}}}                  => {f: {contry: 1}}
            {properties: {f: {items: {properties: {country: {}}}}}}         => {f: [{contry: 1}]}
            {additionalProperties: {properties: {country: {}}}}             => {any: {contry: 1}}
            {allOf: [{properties: {a: {}}}, {properties: {country: {}}}]}   => {a: 1, contry: 1}
            {anyOf: [{type: null}, {properties: {country: {}}}]}            => {contry: 1}
            {properties: {country: {}, not: {$ref: '#'}}}                   => {not: {not: {contry: 1}}}
            """)
    void anUnlistedKeyIsRefusedWhereverPropertiesAreListed(String schema, String input) {
        assertThat(failure(taking(schema, "1"), input))
                .hasMessageContaining("INVALID_INPUT")
                .hasMessageContaining("Did you mean 'country'?");
        assertThat(run(taking(schema, "1"), input.replace("contry", "country"))).isEqualTo(json("1"));
    }

    @Test
    void additionalPropertiesOpensAnObject() {
        assertThat(run(taking("{properties: {a: {}}, additionalProperties: true}", ".b"), "{b: 2}"))
                .isEqualTo(json("2"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$QDAG_INPUT.contry",
                ".contry",
                "$QDAG_INPUT.f.contry",
                "{contry}",
                "$QDAG_INPUT | .contry",
                ".[\"contry\"]"
            })
    void readingAnUnlistedKeyDoesNotLoad(String expression) {
        assertThat(marked(problem(taking("{properties: {country: {}, f: {properties: {country: {}}}}}", expression))))
                .isEqualTo("contry");
    }

    @Test
    void faultsNameTheirKeysAndFormatsAreEnforced() {
        String schema =
                "{required: [state], properties: {state: {}, top: {type: integer}, day: {type: string, format: date}}}";
        assertThat(failure(taking(schema, "."), "{top: 'x', day: '01/02/2024'}").summary())
                .contains(".top: string found, integer expected", "'state'", ".day:");
    }

    @Test
    void aWholeFractionBecomesTheIntegerThatWasAskedFor() {
        assertThat(run(taking("{properties: {top: {type: integer}}}", ".top | tojson"), "{top: 5.0}"))
                .isEqualTo(json("'5'"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "[1]", "'us'"})
    void anInputWithListedKeysMustBeAnObject(String input) {
        assertThat(failure(taking("{required: [country], properties: {country: {}}}", "1"), input))
                .hasMessageContaining("not an object");
    }

    @ParameterizedTest
    @ValueSource(strings = {"datetime", "date_time", "timestamp"})
    void aMisspeltFormatDoesNotLoad(String format) {
        assertThat(Specs.problem(taking("{properties: {at: {format: " + format + "}, n: {format: int64}}}", "."))
                        .render())
                .contains("Did you mean 'date-time'?");
    }
}
