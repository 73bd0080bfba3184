package io.qdag.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.qdag.api.error.QdagException;
import io.qdag.api.function.ExpressionFunction;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class JqCompilerTest {
    private static final JqContext CONTEXT = Jq.context(Budget.UNLIMITED);

    private static List<JqProblem> problems(String text) {
        return catchThrowableOfType(JqCompileException.class, () -> Jq.compile(text))
                .problems();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            .a | (.b + ) => ) => Expected a value, but found ')'
            if . then 1 => 1 => Expected 'end', but the expression ends here
            .a == 'x' => ' => Unexpected character '
            .a + "open => " => This string is never closed
            test("\\d") => \\d => Invalid escape \\d
            {a: 1 b: 2} => b => Expected ',' or '}', but found 'b'
            {(1): 2} => 1 => Cannot use number (1) as object key
            1 | break $out => break $out => The label $out is not defined
            import "a" as a; 1 => import => Modules are not supported
            @cvs => @cvs => cvs is not a valid format
            """)
    void aMistakeIsNamedAndPlaced(String text, String place, String message) {
        JqProblem problem = problems(text).getFirst();

        assertThat(problem.message()).isEqualTo(message);
        assertThat(text.substring(problem.start(), problem.end())).isEqualTo(place);
    }

    @Test
    void allUnknownFunctionsAreReportedAtOnceWithHints() {
        assertThat(problems("def mine: 1; lenght | mnie | limit(1, .[]) | env | country"))
                .extracting(JqProblem::hint)
                .containsExactly(
                        "Did you mean 'length'?",
                        "Did you mean 'mine'?",
                        "'limit' takes 2 arguments. Separate arguments with ';'.",
                        "An expression sees no modules, files, further inputs or environment.",
                        "For a key write .country, for a variable $country, and for text \"country\".");
    }

    @Test
    void aGeneratedSumOfThousandsOfTermsCompiles() {
        JqProgram sum =
                Jq.compile(IntStream.range(0, 20_000).mapToObj(i -> "$n" + i).collect(Collectors.joining(" + ")));

        assertThat(sum.reads()).hasSize(20_000);
        assertThat(problems("[".repeat(2_000_000)).getFirst().message())
                .isEqualTo("The expression is nested too deeply");
    }

    @Test
    void freeVariablesTakeTheirValuesInOrderOfFirstUse() {
        JqProgram program = Jq.compile("1 as $bound | [$b, $a, $bound, $b]");

        assertThat(program.freeVariables()).containsExactly("b", "a");
        Jq.assertSame(
                program.evaluate(Json.nullValue(), new JsonNode[] {Json.number(2), Json.number(3)}, CONTEXT),
                "[2, 3, 1, 2]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"empty", "1, 2, error(\"not reached\")", "repeat(1)"})
    void evaluationNeedsExactlyOneValue(String text) {
        assertThatThrownBy(() -> Jq.evaluate(text, Budget.UNLIMITED))
                .isInstanceOf(JqException.class)
                .hasMessageContaining("[...]");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            [1] | map(.a.b) => .a
            1 + ([] - 2) * 3 => [] - 2
            def f: keys; [1 | f] => keys
            {a: 1} | .a.b = 2 | . => .a.b = 2
            [1, 2] | sort_by(error({})) => error({})
            """)
    void anUncaughtErrorPointsAtWhatFailed(String text, String place) {
        JqException failure = catchThrowableOfType(JqException.class, () -> Jq.evaluate(text, Budget.UNLIMITED));

        assertThat(text.substring(failure.start(), failure.end())).isEqualTo(place);
    }

    @Test
    void orNullGivesTheExplicitNullItself() {
        assertThat(Jq.evaluate(".a | or_null", Budget.UNLIMITED)).isSameAs(Json.EXPLICIT_NULL);
        assertThat(Jq.evaluate("[or_null, nan]", Budget.UNLIMITED).get(0)).isSameAs(Json.EXPLICIT_NULL);
        Jq.check("(or_null | . == null, . // 1, type), (false | or_null) => [true, 1, \"null\", false]");
    }

    private record Repeat(String name, int arity) implements ExpressionFunction {
        @Override
        public JsonNode apply(JsonNode input, List<JsonNode> arguments, Budget budget) {
            return Json.text(input.stringValue().repeat(arguments.getFirst().intValue()));
        }
    }

    @Test
    void anExtensionIsCalledForEachArgumentAndItsRefusalCanBeCaught() {
        JqProgram program = JqCompiler.standard()
                .withFunctions(List.of(new Repeat("times", 1)))
                .compile("[try times(1, 2, -1) catch .]");

        Jq.assertSame(
                program.evaluate(Json.text("a"), Jq.NO_VARIABLES, CONTEXT),
                "[\"a\", \"aa\", \"count is negative: -1\"]");
        assertThatThrownBy(() -> JqCompiler.standard().withFunctions(List.of(new Repeat("map", 1))))
                .isInstanceOf(QdagException.class)
                .hasMessageContaining("Repeat defines the jq function map/1, which already exists");
    }

    private static JsonNode withClaims(String text) {
        JsonNode claims = Json.parse("{\"tenant\": \"t\", \"nothing\": null, \"org\": {\"teams\": [\"x\"]}}");
        return JqCompiler.standard()
                .withGuardedVariable("P", IllegalStateException::new)
                .compile(text)
                .evaluate(Json.object(), new JsonNode[] {claims}, CONTEXT);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            $P.missing => missing
            $P.nothing // "default" => nothing
            try $P["missing"].deeper catch 1 => missing
            [$P.tenant.id?] => tenant.id
            [($P.org)?.teams[3]?] => org.teams.3
            "k" as $k | $P.org[$k] => org.k
            $P | .missing => missing
            $P as {org: {$region}} | $region => org.region
            def claim(f): $P | f; claim(getpath(["org", "region"])) => org.region
            """)
    void readingWhatAGuardedVariableLacksCannotBeCaught(String text, String path) {
        assertThatThrownBy(() -> withClaims(text))
                .isInstanceOf(IllegalStateException.class)
                .hasMessage(path);
    }

    @Test
    void aGuardLeavesOtherReadsAlone() {
        Jq.assertSame(
                withClaims("[$P.org.teams[0], ($P | has(\"missing\")), .missing, ({} as $P | $P.missing)]"),
                "[\"x\", false, null, null]");
    }
}
