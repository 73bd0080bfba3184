package io.qdag.sketches;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.value.Json;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CohortExpressionTest {
    private static final String SETS =
            "({a: [range(60)], b: [range(40; 80)], none: []} | map_values(theta_of)) as $sets | ";
    private static final String EVALUATE = SETS + "theta_eval($sets; [range(100)] | theta_of)";

    @Test
    void randomExpressionsAgreeWithPlainSetsEvenWhereCohortsLeaveTheUniverse() {
        var random = new Random(7);
        for (int round = 0; round < 200; round++) {
            var sets = new TreeMap<String, BitSet>();
            List.of("a", "b", "c", "everyone")
                    .forEach(name -> sets.put(name, BitSet.valueOf(new long[] {random.nextLong()})));
            var keys = new TreeMap<String, int[]>();
            sets.forEach((name, members) -> keys.put(name, members.stream().toArray()));
            Case expected = randomCase(random, sets, 4);

            String agrees = Jq.text(
                    """
                    (.sets | map_values(theta_of)) as $sets
                    | [(.tree | theta_eval($sets; $sets.everyone)), (.expected | theta_of)]
                    | [theta_difference, (reverse | theta_difference) | theta_estimate.upper]""",
                    Map.of(
                            "sets",
                            keys,
                            "tree",
                            expected.tree(),
                            "expected",
                            expected.members().stream().toArray()));

            assertThat(agrees).as("%s", expected.tree()).isEqualTo("[0,0]");
        }
    }

    @Test
    void aSmallCohortStaysExactInALargeUniverse() {
        assertThat(Jq.text(
                        SETS + "theta_eval($sets; [range(50000)] | theta_of(6)) | theta_estimate | [.[]]",
                        Json.parse("{\"and\": [\"a\", {\"not\": \"b\"}]}")))
                .isEqualTo("[40,40,40]");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            {"and": ["none", "nome"]} => There is no cohort "nome". Did you mean "none"?
            {"and": ["a"], "or": ["b"]} => not an object with the keys "and, or"
            {"or": "a"} => 'or' takes an array, not text.
            {"not": ["a"]} => not an array
            {"or": [null]} => not null
            """)
    void aMalformedExpressionIsNamed(String tree, String message) {
        assertThat(Jq.error(EVALUATE, Json.parse(tree))).contains(message);
    }

    @Test
    void onlyNegationNeedsAUniverse() {
        String program = SETS + "theta_eval($sets; null) | theta_estimate.estimate";

        assertThat(Jq.text(program, Map.of("or", List.of("a", "b")))).isEqualTo("80");
        assertThat(Jq.text(program, Map.of("not", "none"))).isEqualTo("0");
        assertThat(Jq.error(program, Map.of("not", "a"))).contains("need the sketch of everyone");
    }

    private record Case(Object tree, BitSet members) {}

    private static Case randomCase(Random random, Map<String, BitSet> sets, int depth) {
        int kind = depth == 0 ? 0 : random.nextInt(4);
        if (kind == 0) {
            String name = List.of("a", "b", "c").get(random.nextInt(3));
            return new Case(name, (BitSet) sets.get(name).clone());
        }
        var members = (BitSet) sets.get("everyone").clone();
        if (kind == 1) {
            Case negated = randomCase(random, sets, depth - 1);
            members.andNot(negated.members());
            return new Case(Map.of("not", negated.tree()), members);
        }
        List<Case> parts = Stream.generate(() -> randomCase(random, sets, depth - 1))
                .limit(random.nextInt(4))
                .toList();
        if (kind == 2) {
            members.clear();
            parts.forEach(part -> members.or(part.members()));
        } else if (!parts.isEmpty()) {
            members.set(0, Long.SIZE);
            parts.forEach(part -> members.and(part.members()));
        }
        return new Case(
                Map.of(kind == 2 ? "or" : "and", parts.stream().map(Case::tree).toList()), members);
    }
}
