package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.value.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
    @TempDir
    Path project;

    @BeforeEach
    void writeProject() throws IOException {
        Qdag.write(project.resolve("graphs/echo.yaml"), """
                name: Echo
                input:
                  properties:
                    code: {type: string}
                    top: {type: integer}
                    ratio: {type: number}
                    all: {type: boolean}
                    ids: {type: array, items: {type: integer}}
                    level: {enum: [1, "2"]}
                    page: {properties: {start: {type: integer}}}
                    any: {}
                nodes:
                  out: {type: JQ, jq: 'if .top == 13 then error("unlucky") end'}
                target: out
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            code=007                 => {"code": "007"}
            code=a=b,c               => {"code": "a=b,c"}
            top=9007199254740993     => {"top": 9007199254740993}
            ratio=0.10               => {"ratio": 0.10}
            all=true                 => {"all": true}
            ids=1,2 ids=[3]          => {"ids": [1, 2, 3]}
            ids=                     => {"ids": []}
            level=2                  => {"level": "2"}
            page.start=5             => {"page": {"start": 5}}
            any=5                    => {"any": 5}
            any=0E8                  => {"any": "0E8"}
            """)
    void setIsTypedByTheSchema(String assignments, String input) {
        String[] arguments = Stream.concat(
                        Stream.of("run", "Echo"),
                        Stream.of(assignments.split(" ")).flatMap(one -> Stream.of("--set", one)))
                .toArray(String[]::new);
        assertThat(Qdag.in(project, arguments).json()).isEqualTo(Json.parse(input));
    }

    @Test
    void inputComesFromJsonOrYamlFilesAndSetOverridesIt() throws IOException {
        Path json = Qdag.write(project.resolve("in.json"), "\uFEFF{\"code\": \"NO\",\r\n\"top\": 1}");
        Path yaml = Qdag.write(project.resolve("in.yaml"), "code: NO\ntop: 1\n");
        for (Path file : List.of(json, yaml)) {
            assertThat(Qdag.in(project, "run", "Echo", "--input", "@" + file, "--set", "top=2")
                            .json())
                    .isEqualTo(Json.parse("{\"code\": \"NO\", \"top\": 2}"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            run Echo --set top=13                  => 1 => echo.yaml:13:
            run Echo --set top=many                => 2 => .top: string found, integer expected
            run Echo --set tpo=1                   => 2 => Did you mean 'top'?
            run Echo --set top=1 --set top=2       => 2 => set twice
            run Echo --set top                     => 2 => key=value
            run Echo --input {oops                 => 2 => --input:1:2
            run Echo --input {"top":1,"top":2}     => 2 => Duplicate
            run Echo --input {}{}                  => 2 => not valid JSON
            run Echo --input @nowhere.json         => 2 => no such file
            run Echo --principal 5                 => 2 => object of claims
            run Echo --config nowhere.yaml         => 2 => no such file
            run Echo --format xml                  => 2 => qdag run --help
            run Ecko                               => 2 => Did you mean 'Echo'?
            run nowhere.yaml                       => 2 => no such file
            run                                    => 2 => GRAPH
            rnu                                    => 2 => Did you mean 'run'?
            """)
    void aFailureHasItsStatusAndCauseAndPrintsNoResult(String line, int status, String cause) {
        Qdag done = Qdag.in(project, line.split(" "));
        assertThat(done.err()).contains(cause);
        assertThat(done.status()).isEqualTo(status);
        assertThat(done.out()).isEmpty();
    }

    @Test
    void aGraphRunsFromItsFileAndSaysWhenItIsDegraded() throws IOException {
        Path file = Qdag.write(project.resolve("draft.yaml"), """
                name: Draft
                nodes:
                  spare: {type: LITERAL, value: [{n: 1}]}
                  risky: {type: CALL, graph: Echo, input: {top: 13}, onError: spare}
                target: risky
                """);
        Qdag done = Qdag.in(project, "run", file.toString(), "--format", "csv");
        assertThat(done.out()).isEqualTo("n\n1\n");
        assertThat(done.err()).contains("degraded at node 'risky'", "unlucky");
        assertThat(done.status()).isZero();
    }
}
