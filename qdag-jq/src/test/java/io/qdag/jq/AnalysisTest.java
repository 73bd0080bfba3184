package io.qdag.jq;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalysisTest {
    private static String places(List<JqRead> reads) {
        String text = reads.stream()
                .map(read -> (read.variable() == null ? "in" : "$" + read.variable())
                        + read.keys().stream().map(key -> "." + key).collect(Collectors.joining()))
                .distinct()
                .sorted()
                .collect(Collectors.joining(" "));
        return text.isEmpty() ? "nothing" : text;
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            .a.b + ."c" + .["d"] => in.a.b in.c in.d
            {a, $v} => $v in.a
            $v | .a | .b => $v.a.b
            $v as $x | [$x.a, $x.b] => $v.a $v.b
            $v as $x | [$x.a, $x] => $v $v.a
            $v as $unused | 1 => $v
            $v as {a: $x, $b} | $x.c => $v.a.c $v.b
            $v as {a: $x} ?// [$x] | $x.c => $v
            $v.rows[0].n, $v[.key].n => $v $v.rows in.key
            .rows | map(.n) | sort_by(.m) => in.rows
            .rows[] | select(.n > $v.least) => $v.least in.rows
            select(.a) | .b => in.a in.b
            map(.n) => in
            range(.n), limit(.m; .rows[]), now => in.m in.n in.rows
            .added = .a | .added => in in.a
            del(.gone), (.other |= .inner) => in
            reduce .rows[] as $row (.start; .sum + $row.n) => in.rows in.start
            def f(g): .a | g; $v | f(.b) => $v
            def f($p): $p.a + $v.b; 1 => $v.b
            try .a catch .message => in.a
            .text | sub("(?<x>.)"; .x) => in.text
            (.a // .b).c => in.a in.b
            """)
    void readsFollowKeysAsFarAsIsCertain(String program, String expected) {
        assertThat(places(Jq.compile(program).reads())).isEqualTo(expected);
    }

    @Test
    void aReadIsPlacedAtItsVariableOrFirstKey() {
        assertThat(Jq.compile("$rows.data + (. | .first.second)").reads())
                .containsExactly(
                        new JqRead("rows", List.of("data"), 0, 5),
                        new JqRead(null, List.of("first", "second"), 18, 24));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            $columns[$in.d] => $columns
            {a: "x"}[.d] => nothing
            .dimensions | map($columns[.]) | join(", ") => $columns
            if .a then .b else "x" end => in.b
            .a == .b, (.c | length), (.d | test("x")) => nothing
            $rows | map(select(.n > $in.least)) | sort_by($in.key) => $rows
            "\\(.a.b) \\($v | .c)" => $v.c in.a.b
            . as {$a} | $a // "x" => in.a
            {a: .b} | .a.c => in.b
            {(.key): 1} | keys[0] => in.key
            {} | .[$in.key] = 1 | keys[0] => $in $in.key
            null | path(.[$in.key])[0] => $in $in.key
            try ({} | has($in.d) | error($in.e)) catch . => $in $in.d $in.e
            try ($columns[$in.d]) catch . => $columns $in $in.d
            try .a catch "fixed" => in.a
            .codes | map(length) | implode => in.codes
            def f: $in.a; def g(h): h; 1 | g(f) => $in $in.a
            reduce .rows[] as $row (""; . + $row) => in.rows
            foreach .rows[] as $row ([]; [$row, .[0]]; .[1]) => in.rows
            "x" | sub("x"; $in.a) => $in.a
            tojson => in
            """)
    void originsAreWhatCanAppearInTheOutput(String program, String expected) {
        assertThat(places(Jq.compile(program).origins())).isEqualTo(expected);
    }
}
