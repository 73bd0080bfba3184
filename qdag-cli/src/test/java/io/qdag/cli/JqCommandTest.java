package io.qdag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JqCommandTest {
    @TempDir
    Path folder;

    private String file(String text) throws IOException {
        return Qdag.write(folder.resolve("input"), text).toString();
    }

    @Test
    void runsOnEachValueOfAFileAndIndentsAsJqDoes() throws IOException {
        Qdag run =
                Qdag.run("jq", "{id: (.id + 1), tags}", file("\uFEFF{\"id\": 9007199254740993, \"tags\": []}\r\n{}"));

        assertThat(run.out()).isEqualTo("""
                {
                  "id": 9007199254740994,
                  "tags": []
                }
                {
                  "id": 1,
                  "tags": null
                }
                """);
    }

    @Test
    void takesTheEverydayFlags() throws IOException {
        assertThat(Qdag.run("jq", "-cs", "map(. * 2)", file("1 2 3")).out()).isEqualTo("[2,4,6]\n");
        assertThat(Qdag.run("jq", "-Rr", "ascii_upcase", file("a\r\nb\n")).out())
                .isEqualTo("A\nB\n");
        assertThat(Qdag.run("jq", "-nj", "1, \"a\"").out()).isEqualTo("1a");
        assertThat(Qdag.run("jq", "-ncS", "{b: {z: 1, y: 2}, a: 3}").out())
                .isEqualTo("{\"a\":3,\"b\":{\"y\":2,\"z\":1}}\n");
        assertThat(Qdag.run("jq", "-nf", file("1 + 1 # two")).out()).isEqualTo("2\n");
        assertThat(Qdag.run("jq", "-ne", "1 > 2").status()).isEqualTo(1);
        assertThat(Qdag.run("jq", "-nc", "--arg", "a", "1", "--argjson", "b", "-1", "[$b, $a, $ARGS.named.a]")
                        .out())
                .isEqualTo("[-1,\"1\",\"1\"]\n");
    }

    @Test
    void pointsAtAMistakeInTheExpression() {
        Qdag run = Qdag.run("jq", "-n", "[1] | lenght");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("<expression>:1:7", "^^^^^^", "Did you mean 'length'?");
        assertThat(Qdag.run("jq", "-n", "1 + $x").err()).contains("1:5", "$x is not defined", "--arg");
    }

    @Test
    void anUncaughtErrorComesAfterTheResultsBeforeIt() {
        Qdag run = Qdag.run("jq", "-n", "1,\n({} | .[0])");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEqualTo("1\n");
        assertThat(run.err()).contains("<expression>:2:7", "Cannot index object with number (0)");
    }

    @Test
    void badInputIsNamedWithItsPlace() throws IOException {
        Qdag run = Qdag.run("jq", ".", file("{\n\"a\": oops}"));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("input is not JSON", "line 2");
        assertThat(Qdag.run("jq", ".", "absent.json").err()).contains("absent.json: there is no such file");
        assertThat(Qdag.run("jq").status()).isEqualTo(2);
    }

    @Test
    void limitsApply() {
        assertThat(Qdag.run("jq", "-n", "--timeout", "0", "try last(repeat(1))").err())
                .contains("TIMEOUT");
        assertThat(Qdag.run("jq", "-n", "def f: 1 + f; f").err()).contains("TOO_DEEP");
        assertThat(Qdag.run("jq", "-n", "def f: if . > 0 then 1 + (. - 1 | f) end; 10000 | f")
                        .out())
                .isEqualTo("10000\n");
    }

    @Test
    void runsTestFilesAndCountsACaseThatCannotRunAsFailed() throws IOException {
        Qdag run = Qdag.run("jq", "--run-tests", file("""
                # A comment.
                .[]
                [1, 2]
                1
                2.0

                %%FAIL
                1 +
                jq's own message

                . + 1
                1
                3

                input_filename
                null
                null
                """));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("input:11: . + 1", "[3], but got [2]").endsWith("2 of 4 tests passed\n");
    }
}
