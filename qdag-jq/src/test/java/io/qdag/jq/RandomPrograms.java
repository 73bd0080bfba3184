package io.qdag.jq;

import java.util.List;
import java.util.Random;

/** Seeded programs that mostly mean something on the inputs of the property tests. */
final class RandomPrograms {
    private static final List<String> PATHS = List.of(
            ".a",
            ".b",
            ".a.b",
            ".b.a",
            ".l",
            ".l[0]",
            ".l[1].a",
            ".l[1:]",
            ".[$k]",
            ".a[$k]",
            ".l[]?",
            ".[]?",
            "(.a, .b)",
            ".");
    private static final List<String> LEAVES =
            List.of("1", "\"t\"", "null", "[]", "{}", "$k", "$v", "$v.a", "[$k]", "{a: $k}");
    private static final List<String> VALUES = List.of(
            "P",
            "P",
            "P",
            "L",
            "L",
            "[V]",
            "{a: V}",
            "{b: V, l: [V]}",
            "(V + V)",
            "(V // V)",
            "(V | V)",
            "(V, V)",
            "(V)?",
            "(V | length)",
            "(V == V)",
            "first(V)",
            "(V | values)",
            "(V | to_entries?)",
            "(V | [.[]?])",
            "([V, V] | add)",
            "(V | tojson)",
            "(V | keys?)",
            "(try V catch .)",
            "(if V then V else V end)",
            "(V as $v | V)",
            "[path(P)]",
            "getpath([$k])",
            "({t: 1}[V]?)",
            "(V | select(V))",
            "([V] | sort_by(V))",
            "([V] | map(V))",
            "(E)");
    private static final List<String> EDITS = List.of(
            "P = V",
            "P = V",
            "P = V",
            "P += V",
            "P |= (E)",
            "P |= V",
            "P //= V",
            "P *= V",
            ". + {a: V}",
            ". * {a: {b: V}}",
            ".l += [V]",
            "(E) | (E)",
            "(E) | (E)",
            "(E) | (E)",
            "V as $v | (E)",
            "if V then E else E end",
            "del(P)",
            "setpath([$k, \"a\"]; V)",
            "try (E) catch .",
            "(E)? // .",
            "def f(g): g | (E); f(E)",
            "def f($v): (E); f(V)",
            "reduce V as $v (.; E)",
            "{a: ., b: .a}",
            ".a");

    private final Random random;

    RandomPrograms(long seed) {
        this.random = new Random(seed);
    }

    /** An expression that changes its input, and may use {@code $k} and {@code $v}. */
    String edit() {
        return expand("E", 3);
    }

    String value() {
        return expand("V", 3);
    }

    private String expand(String template, int depth) {
        var text = new StringBuilder();
        for (int i = 0; i < template.length(); i++) {
            text.append(
                    switch (template.charAt(i)) {
                        case 'P' -> pick(PATHS);
                        case 'L' -> pick(LEAVES);
                        case 'V' ->
                            expand(depth <= 0 ? pick(List.of("P", "L")) : pick(VALUES), depth - 1 - random.nextInt(2));
                        case 'E' -> expand(depth <= 0 ? "P = V" : pick(EDITS), depth - 1);
                        default -> template.substring(i, i + 1);
                    });
        }
        return text.toString();
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
