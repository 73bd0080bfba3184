package io.qdag.services.pinot;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.value.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Values and predicates mean on Pinot what the language says they mean. */
@ExtendWith(PinotCluster.class)
class TemplatesIT {
    private static final List<Integer> EVERYONE = List.of(1, 2, 3, 4, 5);

    /** Each predicate, and the people that it matches. Person 2 lives in "null"; 4 and 5 have no city. */
    private static final Map<String, List<Integer>> PREDICATES = """
            null                                                    => 1 2 3 4 5
            {"age": {"eq": null}}                                   => 1 2 3 4 5
            {"age": {"eq": -5}}                                     => 2
            {"age": {"ne": 30}}                                     => 2 3 4 5
            {"age": {"lt": 30}}                                     => 2
            {"age": {"le": 30}}                                     => 1 2
            {"age": {"gt": -5}}                                     => 1 4
            {"age": {"ge": -5}}                                     => 1 2 4
            {"age": {"between": [0, 45]}}                           => 1 4
            {"age": {"between": [null, 0]}}                         => 2
            {"age": {"in": [30, null]}}                             => 1 3 5
            {"age": {"notIn": [30]}}                                => 2 3 4 5
            {"age": {"notIn": [30, null]}}                          => 2 4
            {"age": {"in": []}}                                     => none
            {"age": {"notIn": []}}                                  => 1 2 3 4 5
            {"age": {"isNull": true}}                               => 3 5
            {"age": {"isNull": false}}                              => 1 2 4
            {"big": {"eq": 9007199254740993}}                       => 1
            {"pro": {"eq": false}}                                  => 2
            {"city": {"eq": "null"}}                                => 2
            {"city": {"ne": "null"}}                                => 1 3 4 5
            {"city": {"contains": "l"}}                             => 1 2 3
            {"city": {"startsWith": "O"}}                           => 1
            {"not": {"city": {"contains": "s"}}}                    => 2 4 5
            {"or": []}                                              => none
            {"and": []}                                             => 1 2 3 4 5
            {"or": [{"age": {"in": []}}, {"city": {"eq": "oslo"}}]} => 3
            {"age": {"lt": 40}, "or": [{"and": []}, {"or": []}]}    => 1 2
            """.lines()
            .map(line -> line.split(" +=> ", -1))
            .collect(Collectors.toMap(
                    parts -> parts[0],
                    parts -> EVERYONE.stream()
                            .filter(id -> parts[1].contains(id.toString()))
                            .toList()));

    @Test
    void everyAwkwardTextMatchesItselfAlone() throws Exception {
        try (var equal = BothSources.of("SELECT id FROM texts WHERE s = {{.text}}");
                var listed = BothSources.of("SELECT id, s FROM texts WHERE s IN ({{.texts}}) ORDER BY id")) {
            for (int id = 0; id < Tables.TEXTS.size(); id++) {
                assertThat(equal.ids(Map.of("text", Tables.TEXTS.get(id))))
                        .as(Tables.TEXTS.get(id))
                        .containsExactly(id);
            }
            assertThat(listed.rows(Map.of("texts", Tables.TEXTS)).findValuesAsString("s"))
                    .isEqualTo(Tables.TEXTS);
        }
    }

    @Test
    void awkwardTextsAreFoundInsideOthers() throws Exception {
        try (var both = BothSources.of("SELECT s FROM texts WHERE {{? . }} ORDER BY id")) {
            for (String part : Tables.TEXTS.subList(0, 40)) {
                assertThat(both.rows(Map.of("s", Map.of("contains", part))).findValuesAsString("s"))
                        .isEqualTo(Tables.TEXTS.stream()
                                .filter(text -> text.contains(part))
                                .toList());
                assertThat(both.rows(Map.of("s", Map.of("startsWith", part))).findValuesAsString("s"))
                        .isEqualTo(Tables.TEXTS.stream()
                                .filter(text -> text.startsWith(part))
                                .toList());
            }
        }
    }

    @Test
    void everyOperatorAndItsComplementTreatNullsAsNulls() throws Exception {
        try (var plain = BothSources.of("SELECT id FROM people WHERE {{? .p }} ORDER BY id");
                var negated = BothSources.of("SELECT id FROM people WHERE id > 0 AND NOT {{? .p }} ORDER BY id");
                var complement = BothSources.of("SELECT id FROM people WHERE {{? {not: .p} }} ORDER BY id")) {
            PREDICATES.forEach((predicate, ids) -> {
                Map<String, JsonNode> input = Map.of("p", Json.parse(predicate));
                assertThat(plain.ids(input)).as(predicate).isEqualTo(ids);
                if (ids.equals(EVERYONE)) {
                    assertThat(negated.ids(input)).as("NOT " + predicate).isEmpty();
                } else {
                    assertThat(complement.ids(input))
                            .as("not " + predicate)
                            .isEqualTo(EVERYONE.stream()
                                    .filter(id -> !ids.contains(id))
                                    .toList());
                }
            });
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FILTER (WHERE {{? .p }}) AS n FROM people",
                "SELECT sum(CASE WHEN {{? .p }} THEN 1 ELSE 0 END) AS n FROM people"
            })
    void predicatesWorkInsideAggregates(String sql) throws Exception {
        try (var both = BothSources.of(sql)) {
            PREDICATES.forEach((predicate, ids) -> assertThat(both.rows(Map.of("p", Json.parse(predicate)))
                            .at("/0/n")
                            .intValue())
                    .as(predicate)
                    .isEqualTo(ids.size()));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            null                       | 5
            {"or": []}                 | 0
            {"n": {"in": []}}          | 0
            {"n": {"gt": 3}}           | 2
            {"not": {"n": {"gt": 3}}}  | 3
            """)
    void predicatesWorkInHaving(String predicate, int groups) throws Exception {
        try (var both =
                BothSources.of("SELECT id, sum(id) AS n FROM people GROUP BY id HAVING {{? .p }} ORDER BY id")) {
            assertThat(both.ids(Map.of("p", Json.parse(predicate)))).hasSize(groups);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            city IN ({{[]}})                        | 0
            city NOT IN ({{[]}})                    | 5
            lower(city) IN ({{[]}}) OR id = 1       | 1
            NOT (lower(city) IN ({{[]}}))           | 5
            id > 1 AND lower(city) IN ({{[]}})      | 0
            id = 0-{{-3}}                           | 1
            """)
    void emptyListsAndNegativeNumbers(String condition, int rows) throws Exception {
        try (var both = BothSources.of("SELECT id FROM people WHERE " + condition + " ORDER BY id")) {
            assertThat(both.ids(Map.of())).hasSize(rows);
        }
    }
}
