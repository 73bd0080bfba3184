package io.qdag.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import io.qdag.jq.builtin.Builtins;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PropertiesTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 2000);
    private static final String INPUT = "{\"a\": {\"a\": {}, \"b\": {}}, \"b\": {}, \"l\": [{}, {}]}";

    /** The outputs as text, then the error if there is one. */
    private static String outcome(String text, JsonNode input, JsonNode... variables) {
        var outcome = new StringBuilder();
        var outputs = new ArrayList<JsonNode>();
        try {
            Jq.compile(text).run(input, variables, Jq.context(new FakeBudget(50, 8 << 20)), outputs::add);
        } catch (JqException failure) {
            outcome.append("error ").append(failure.getMessage());
        } catch (QdagException limit) {
            return "limit";
        }
        // Written only now, so that a value which changed after it was yielded shows.
        return outcome.insert(0, outputs).toString();
    }

    @Test
    void anyTextCompilesOrGivesAPlacedProblem() {
        String[] words = """
                . .. .a ."a" [ ] { } ( ) | , : ; ? // ?// = |= + - * / % == < and or not if then elif else end as def f
                reduce foreach try catch label break $x $ $__loc__ " \\ \\( \\u12 @base64 @ # 1 1e 1.5 1e99999999999 map
                import é 😀 ' \0 \r""".split("[ \n]", -1);
        var random = new Random(1);
        var programs = new RandomPrograms(1);
        for (int round = 0; round < 5 * ROUNDS; round++) {
            var text = new StringBuilder(round % 2 == 0 ? "" : programs.edit());
            for (int i = random.nextInt(round % 2 == 0 ? 10 : 2); i >= 0; i--) {
                int at = random.nextInt(text.length() + 1);
                text.replace(
                        at,
                        at + random.nextInt(2),
                        words[random.nextInt(words.length)] + " ".repeat(random.nextInt(2)));
            }
            try {
                JqProgram program = Jq.compile(text.toString());
                assertThat(program.reads().stream()
                                .map(JqRead::variable)
                                .filter(Objects::nonNull)
                                .distinct())
                        .as("%s", text)
                        .containsExactlyInAnyOrderElementsOf(program.freeVariables());
            } catch (JqCompileException refusal) {
                assertThat(refusal.problems())
                        .as("%s", text)
                        .isNotEmpty()
                        .allMatch(problem -> 0 <= problem.start()
                                && problem.start() < problem.end()
                                && problem.end() <= text.length());
            }
        }
    }

    @Test
    void changingAStateInPlaceGivesWhatCopyingItWould() {
        var programs = new RandomPrograms(2);
        JsonNode input = Json.parse(INPUT);
        for (int round = 0; round < ROUNDS; round++) {
            String fold = programs.pick(List.of("reduce", "foreach"));
            String template = ". as $v | " + fold
                    + " (\"a\", \"b\", \"a\") as $k (.; .a.n += 1 | .l[0].n += 1 | %s | .b.a.n += 1)";
            String edit = programs.edit();
            String inPlace = outcome(template.formatted("(" + edit + ")"), input);
            // A step that may yield several values never changes anything in place.
            String copying = outcome(template.formatted("((" + edit + "), empty) | (tojson | fromjson)"), input);
            if (!inPlace.equals("limit") && !copying.equals("limit")) {
                assertThat(inPlace).as("%s: %s", fold, edit).isEqualTo(copying);
            }
        }
        assertThat(input).isEqualTo(Json.parse(INPUT));
    }

    @Test
    void textReachesTheOutputOnlyFromAnOrigin() {
        var programs = new RandomPrograms(3);
        JsonNode secret = Json.parse("{\"a\": \"§a\", \"b\": {\"§b\": \"§b\"}}");
        for (int round = 0; round < ROUNDS; round++) {
            String text = "$secret.a as $k | $secret as $v | " + programs.value();
            String outputs = outcome("(" + text + ")?", Json.parse(INPUT), secret);
            for (String key : List.of("a", "b")) {
                if (outputs.contains("§" + key)) {
                    assertThat(Jq.compile(text).origins())
                            .as(text)
                            .anyMatch(origin -> "secret".equals(origin.variable())
                                    && (origin.keys().isEmpty()
                                            || origin.keys().getFirst().equals(key)));
                }
            }
        }
    }

    @Test
    void everyBuiltinMeetsAnyValueWithAResultOrAJqError() {
        List<String> values = List.of(
                "null",
                "true",
                "0",
                "-1",
                "2.5",
                "3",
                "1e18",
                "-1e400",
                "1e-400",
                "nan",
                "infinite",
                "99999999999999999999",
                "\"\"",
                "\"é(\"",
                "\"%\"",
                "\"day\"",
                "\"2024-03-10\"",
                "[]",
                "[1, 2]",
                "[[0], 1]",
                "[[\"a\"], null]",
                "[nan, \"\"]",
                "{}",
                "{start: 1, end: -1}",
                ".",
                ".[]",
                "empty",
                "(1, \"a\")");
        var programs = new RandomPrograms(4);
        for (String signature : Builtins.signatures(Map.of())) {
            String name = signature.substring(0, signature.indexOf('/'));
            int arity = Integer.parseInt(signature.substring(name.length() + 1));
            for (int round = 0; round < ROUNDS / 100; round++) {
                String arguments = Stream.generate(() -> programs.pick(values))
                        .limit(arity)
                        .collect(Collectors.joining("; ", "(", ")"));
                String text = programs.pick(values) + " | limit(9; " + name + (arity == 0 ? "" : arguments) + ")";
                assertThatCode(() -> outcome(text, Json.nullValue())).as(text).doesNotThrowAnyException();
            }
        }
    }

    @Test
    void sortingAgreesWithAStableSortOfTheJdk() {
        var random = new Random(5);
        for (String key : List.of(".k", ".k + 0.5", ".k + 500 | tostring", "[.k]")) {
            for (int size : new int[] {0, 1, 12, 13, 100, 257}) {
                List<JsonNode> rows = IntStream.range(0, size)
                        .<JsonNode>mapToObj(i ->
                                Json.object().put("k", random.nextInt(40) - 20).put("i", i))
                        .toList();
                List<JsonNode> sorted = rows.stream()
                        .sorted(Comparator.comparingInt(row -> row.get("k").intValue()))
                        .toList();

                assertThat(Jq.outputs(
                                "sort_by(" + key + "), [group_by(" + key + ")[][]]",
                                Json.array().addAll(rows),
                                Budget.UNLIMITED))
                        .containsExactly(
                                Json.array().addAll(sorted), Json.array().addAll(sorted));
            }
        }
    }
}
