package io.qdag.duckdb;

import static io.qdag.duckdb.Queries.cells;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qdag.api.error.InvalidProjectException;
import io.qdag.core.Engine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each doubt about a file has a setting that settles it. In the tables, ¶ ends a line. */
class TableSettingsTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a;b¶x;1.234           | decimal: comma                      | ['x',1234]
            a;b¶x;1.234           | decimal: point                      | ['x',1.234]
            a¶01/02/2024          | dateOrder: dayFirst                 | ['2024-02-01']
            a¶01/02/2024          | dateOrder: monthFirst               | ['2024-01-02']
            a,b¶x,1¶Total,1       | footer: drop                        | ['x',1]
            a,b¶x,1¶Total,1       | footer: keep                        | ['x',1] ['Total',1]
            a,b¶Total,1¶x,1       | footer: drop                        | ['Total',1] ['x',1]
            x,1¶y,2               | names: [a, b]                       | ['x',1] ['y',2]
            x,y¶a,1¶b,2           | headerLine: 2                       | ['b',2]
            tags¶a;b¶c;d          | delimiter: ","                      | ['a;b'] ['c;d']
            a¶1¶-¶3               | nulls: "-"                          | [1] [null] [3]
            a¶Tromsø              | encoding: windows-1252              | ['Tromsø']
            a,b,c¶12,007,0E8      | columns: {a: string, b: integer, c: number} | ['12',7,0.0]
            a,b,c¶0.10,Y,aGk=     | columns: {a: decimal, b: boolean, c: bytes} | [0.10,true,'aGk=']
            a,b¶2024-01-02,[1]    | columns: {a: timestamp, b: json}    | ['2024-01-02T00:00:00',[1]]
            {"a": "5"}¶{"a": 6}   | format: json, columns: {a: integer} | [5] [6]
            """)
    void aSettingSaysHowToReadAFile(String content, String settings, String rows) throws Exception {
        assertThat(read(content, "{file: t.csv, " + settings + "}")).isEqualTo(rows);
    }

    @Test
    void aDeclaredTypeIsHeldToAndNothingIsRounded() {
        assertThatThrownBy(() -> read("a¶1¶1.5", "{file: t.csv, columns: {a: integer}}"))
                .hasMessageContaining("t.csv:3:")
                .hasMessageContaining("type integer");
        assertThatThrownBy(() -> read("amount¶1", "{file: t.csv, columns: {amuont: integer}}"))
                .hasMessageContaining("Did you mean 'amount'?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            t.cvs                                        | Did you mean 't.csv'?
            qdag.yaml                                    | extension is not
            {format: csv}                                | file
            {file: t.csv, encoding: klingon}             | No encoding
            {file: t.csv, delimiter: ab}                 | one character
            {file: t.csv, format: json, decimal: comma}  | only to CSV
            {file: t.csv, columns: {a: varchar}}         | string
            t.csv, T: t.csv                              | Two tables
            """)
    void aMistakeInTheSettingsStopsTheLoad(String table, String words) {
        assertThatThrownBy(() -> read("a¶1", table))
                .isInstanceOf(InvalidProjectException.class)
                .hasMessageContaining("qdag.yaml:1:")
                .hasMessageContaining(words);
    }

    private String read(String content, String table) throws IOException {
        Files.writeString(folder.resolve("t.csv"), content.replace('¶', '\n'), StandardCharsets.ISO_8859_1);
        Files.writeString(folder.resolve("qdag.yaml"), "sources: {local: {type: duckdb, tables: {t: " + table + "}}}");
        try (Engine engine = Engine.builder()
                .project(folder)
                .graph("{name: G, target: all, nodes: {all: {type: SQL, source: local, sql: SELECT * FROM t}}}")
                .build()) {
            return cells(engine.run("G", Map.of()));
        }
    }
}
