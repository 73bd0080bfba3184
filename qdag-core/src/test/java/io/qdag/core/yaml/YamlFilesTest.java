package io.qdag.core.yaml;

import static io.qdag.core.Specs.engine;
import static io.qdag.core.Specs.graph;
import static io.qdag.core.Specs.json;
import static io.qdag.core.Specs.marked;
import static io.qdag.core.Specs.problem;
import static io.qdag.core.Specs.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.error.Diagnostic;
import io.qdag.api.error.InvalidProjectException;
import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import io.qdag.core.EngineBuilder;
import io.qdag.core.Specs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlFilesTest {
    private static final String CLEAN = graph("out:\n  type: JQ\n  jq: |\n    [1,\n     2]\n");

    @TempDir
    Path folder;

    private EngineBuilder file(String name, byte[] content) throws IOException {
        return Engine.builder().graphs(Files.write(folder.resolve(name), content));
    }

    @Test
    void filesAsEditorsSaveThemGiveTheCleanResult() throws IOException {
        String tabbedJson =
                "{\n\t\"name\": \"G\",\n\t\"target\": \"out\",\n\t\"nodes\": {\n\t\t\"out\": {\"type\": \"JQ\", \"jq\": \"[1, 4 \\/ 2] # \\ud83d\\ude00\"}\n\t}\n}";
        Map<String, String> variants = Map.of(
                "bom.yaml",
                "\uFEFF" + CLEAN,
                "crlf.yml",
                CLEAN.replace("\n", "\r\n"),
                "marked.YAML",
                "---\n" + CLEAN + "---\n",
                "lower.yaml",
                CLEAN.replace("JQ", "jq"),
                "tabs.json",
                tabbedJson);
        for (Map.Entry<String, String> variant : variants.entrySet()) {
            assertThat(run(file(variant.getKey(), variant.getValue().getBytes(StandardCharsets.UTF_8)), "{}"))
                    .as(variant.getKey())
                    .isEqualTo(json("[1, 2]"));
        }
    }

    @Test
    void anotherEncodingIsNamed() throws IOException {
        assertThat(problem(file("g.yaml", CLEAN.getBytes(StandardCharsets.UTF_16)))
                        .message())
                .contains("g.yaml", "not UTF-8");
    }

    @Test
    void scalarsFollowYaml12AndKeepTheirDigits() {
        assertThat(
                        Json.write(
                                run(
                                        "out: {type: LITERAL, value: [NO, on, 2024-01-01, 12:30, 1.10, 123456789012345678901234567890, ~, True, .nan, 0x1F, '007', !!str 5]}")))
                .isEqualTo(
                        "[\"NO\",\"on\",\"2024-01-01\",\"12:30\",1.10,123456789012345678901234567890,null,true,null,31,\"007\",\"5\"]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"007", "0E8", "01234"})
    void aCodeThatYamlWouldReadAsANumberMustBeQuoted(String code) {
        assertThat(marked(problem(engine("out: {type: LITERAL, value: [US, " + code + "]}"))))
                .isEqualTo(code);
    }

    @Test
    void anchorsAndMergesShareSettings() {
        assertThat(
                        run(
                                "a: &base {type: LITERAL, value: 1}\nb: {<<: *base, value: 2}\nc: *base\nout: {type: JQ, jq: '[$a, $b, $c]'}"))
                .isEqualTo(json("[1, 2, 1]"));
    }

    @Test
    void aDuplicateKeyPointsAtBothPlaces() {
        Diagnostic problem = problem(engine("out: {type: LITERAL, value: 1}\nout: {type: LITERAL, value: 2}"));
        assertThat(problem.span().line()).isEqualTo(5);
        assertThat(problem.message()).contains("line 4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jq: {{$x}}", "jq: [$d.data[].x]", "jq: .a | {b: .c}", "jq: \"a\" + \"b\""})
    void unquotedJqGetsAHintOnQuoting(String field) {
        Diagnostic problem = problem(engine("out:\n  type: JQ\n  " + field));
        assertThat(problem.span().line()).isEqualTo(6);
        assertThat(problem.hint()).contains("quote");
    }

    @Test
    void depthAndAliasesAreBounded() {
        assertThat(problem(engine("out: {type: LITERAL, value: " + "[".repeat(20_000) + "]".repeat(20_000) + "}"))
                        .message())
                .contains("nested more than 100");
        String doubling = IntStream.range(1, 40)
                .mapToObj(level -> "&a%d [*a%d, *a%d]".formatted(level, level - 1, level - 1))
                .collect(Collectors.joining(", "));
        assertThat(problem(engine("out: {type: LITERAL, value: [&a0 1, " + doubling + "]}"))
                        .message())
                .contains("Aliases expand");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 + $wrong",
                "'\"it''s 😀\" + $wrong'",
                "\"\\\"a\\u00e9\\\" +\\n $wrong\"",
                "|\n    1 +\n      2 + $wrong\n",
                ">-\n    1 +\n    2 +\n\n    $wrong + 3\n",
                "1 +\n    2 +  $wrong",
                "{$do: [1, {a: '. + $wrong'}]}"
            })
    void aCaretFindsItsPlaceInEveryStyleOfScalar(String expression) {
        String text = graph("out:\n  description: 😀 é\n  type: JQ\n  jq: " + expression);
        assertThat(marked(problem(Engine.builder().graph(text)))).isEqualTo("$wrong");
        assertThat(marked(problem(Engine.builder().graph(text.replace("\n", "\r\n")))))
                .isEqualTo("$wrong");
    }

    @Test
    void anyDamageToAGraphIsReportedAndNeverThrown() {
        String whole = "input: {properties: {n: {type: integer, enum: [1]}}}\n" + graph("""
                t: {type: LITERAL, value: [{k: 1}], output: {items: {$ref: "#"}}}
                q:
                  type: SQLITE
                  retry: {attempts: 2, backoff: 1s}
                  sql: |
                    WITH w AS (SELECT "k" FROM t) SELECT {{# "k"}} FROM w WHERE k NOT IN ({{[.n]}}) AND {{? null}}
                f: {type: SQLITE, sql: 'SELECT {{! "k"}} FROM t', primaryKeys: {t: [k]}}
                j: {type: JOIN, dependencies: [t, q], keys: [k], assert: [{that: "true"}]}
                out: {type: TRANSFORM, from: j, select: {a: {$match: .k, $cases: {1: .k}}}, onError: t}
                """);
        var random = new Random(20);
        for (int round = 0; round < 1500; round++) {
            var text = new StringBuilder(whole);
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(4),
                    round % 3 == 0 ? "" : String.valueOf("{}[]()'\"\\:,#$!?*&|-. \n\t0~".charAt(random.nextInt(25))));
            try {
                Engine.builder().graph(text.toString()).build().close();
            } catch (InvalidProjectException refusal) {
                assertThat(refusal.diagnostics())
                        .as(text.toString())
                        .allMatch(problem ->
                                problem.span() != null && problem.render().contains(problem.code()));
            } catch (RuntimeException thrown) {
                throw new AssertionError(text.toString(), thrown);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "type: SQLITE\n  sql: >\n    SELECT 1 -- only some\n    WHERE 0",
                "type: SQLITE\n  sql: SELECT 1 -- only some\n    WHERE 0",
                "type: JQ\n  jq: >-\n    [1, 2] # the list\n    | length",
                "type: JQ\n  jq: '[1, 2] # the list\n    | length'"
            })
    void aCommentThatFoldingCarriesOverTheNextLineIsRefused(String node) {
        String text = graph("out:\n  " + node);
        assertThat(problem(Engine.builder().graph(text)).message()).contains("swallows");
        assertThat(problem(Engine.builder().graph(text.replace("\n", "\r\n"))).message())
                .contains("swallows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"|\n    1 # one\n    + 1 # two", ">\n    1 # one\n\n    +\n    1 # two  \n"})
    void aCommentThatEndsWithItsLineIsOnlyAComment(String expression) {
        assertThat(Specs.run("out:\n  type: JQ\n  jq: " + expression)).isEqualTo(Specs.json("2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{amount: 1,200}", "[{id:7}]", "{name: Smith, John, age: 5}"})
    void aKeyWithoutAColonIsNotTakenForNull(String value) {
        assertThat(problem(Specs.engine("out: {type: LITERAL, value: " + value + "}"))
                        .message())
                .contains("as a key with no value");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out:\n\u00a0\u00a0type: JQ\n  jq: 1", "out:\n  type:\u00a0JQ\n  jq: 1"})
    void aNoBreakSpaceIsNamed(String nodes) {
        assertThat(problem(Specs.engine(nodes)).message()).contains("no-break space");
    }
}
