package io.qdag.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Footprint;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class BudgetTest {
    private static final String SHARED = "(reduce range(60) as $i ([]; [., .]))";

    private static ErrorCode refusal(String program, Budget budget) {
        return catchThrowableOfType(QdagException.class, () -> Jq.evaluate("try (" + program + ") catch 0", budget))
                .code();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "reduce range(1e15) as $i (0; . + 1)",
                "first(repeat(empty))",
                "until(false; .)",
                "last(recurse(.))",
                "def f: f; f",
                "def f(g): g | g | g | g; f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(f(.))))))))))))))))))))",
                "[range(99)] as $a | first($a[] | $a[] | $a[] | $a[] | $a[] | $a[] | empty)",
                "[range(9)] | last(combinations(30))",
                "last(date_range(\"0001-01-01\"; \"9999-01-01\"; \"second\"))",
                "1e18 | j0",
                SHARED + " | . == .",
                SHARED + " | [., .] | sort",
                SHARED + " | flatten",
                SHARED + " | contains(.)",
                SHARED + " | last(..)",
                SHARED + " | last(paths)",
                SHARED + " | tojson",
                SHARED + " | [., nan]",
            })
    void endlessWorkStopsAtTheDeadlineAndTryCannotCatchThat(String program) {
        assertThat(refusal(program, FakeBudget.ofCheckpoints(30))).isEqualTo(ErrorCode.TIMEOUT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"a\" * 60 + \"!\" | test(\"^(a|aa)+\\\\1$\")",
                "\"a\" * 1000000 | test(\"a{1,2000}[^a]\")",
            })
    void aSlowRegularExpressionAsksTheBudgetWhileItSearches(String program) {
        assertThatThrownBy(() -> Jq.evaluate(program, FakeBudget.ofCheckpoints(3)))
                .hasMessageContaining("out of time");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"x\" * 2000000000",
                ".[400000000] = 1",
                "[range(1e12)]",
                "[repeat({a: 1})]",
                "\"x\" | until(false; . + .)",
                "[1] | until(false; . + .)",
                "reduce range(1e12) as $i ({}; .[\"k\\($i)\"] = $i)",
                "reduce range(1e12) as $i (null; {next: .})",
                "path(reduce range(1e12) as $i (.; [.]))",
                "def f: [.] | f; f",
                "def f(g): f(g | g); f(.)",
                "def f: [range(20000)] as $held | (1, f, 2); reduce f as $x (0; 0)",
                "add(repeat(\"text\"))",
                "INDEX(range(1e12); .)",
                "\"x\" * 10000 | gsub(\"x\"; \"y\" * 10000)",
                "[range(10000)] | join(\"y\" * 10000)",
                "\"a\" | test(\"(((a?){9999}){9999}){9999}\")",
                "3 | until(false; . * .)",
                SHARED + " | tojson",
                SHARED + " | walk(.)",
                SHARED + " | (.. | numbers, arrays) |= .",
            })
    void growthIsRefusedBeforeItHappens(String program) {
        assertThat(refusal(program, FakeBudget.ofMegabytes(4))).isEqualTo(ErrorCode.TOO_MUCH_MEMORY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "reduce range(1e5) as $i ({}; {a: $i})",
                "reduce (range(1e5) | {a: .}) as $row (0; . + $row.a)",
                "reduce range(5000) as $i (\"\"; . + \"x\")",
                "[range(1e5) | {a: .} | select(.a < 0)]",
                "[range(1000) | [range(300)] | add]",
                "[range(1000)] | sort_by([range(300)] | length) | map([range(300)] | {n: length})",
                "[range(1000)] | .[] |= ([range(300)] | length)",
                "last(foreach range(1e5) as $i (0; [$i]))",
                "{n: 0} | until(.n > 1e5; {n: (.n + 1)})",
                "def f($n): if $n > 0 then {$n} | f($n - 1) end; f(1e5)",
                "add(range(1e5) | {a: .})",
                "any(range(1e5); try error(\"x\\(.)\") catch false)",
            })
    void garbageDoesNotAddUp(String program) {
        assertThat(Jq.evaluate(program, FakeBudget.ofMegabytes(1))).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}; .[\"k\\($i)\"] = $i",
                "{}; . + {\"k\\($i)\": $i}",
                "{}; . * {all: {\"k\\($i)\": $i}}",
                "{}; setpath([\"all\", \"k\\($i)\"]; $i)",
                "{}; (\"k\\($i)\") as $k | if has($k) then . else .[$k] = (.[$k] // []) + [$i] end",
                "{}; .seen[\"k\\($i)\"] = (.seen | length) | .all += [$i] | del(.seen.k0)",
                "{}; .all |= (. // []) + [$i]",
                "{}; reduce ($i, -$i) as $j (.; .[\"k\\($j)\"] += 1)",
                "[]; . + [$i]",
                "[]; .[length] = $i",
                "[]; def push($x): . + [$x]; push($i)",
            })
    void aFoldIntoAnObjectOrArrayDoesLinearWork(String fold) {
        // Copying is counted as work, and copying the state at each step would take over 10,000 checkpoints.
        assertThat(Jq.evaluate("reduce range(20000) as $i (" + fold + ")", FakeBudget.ofCheckpoints(500))
                        .isContainer())
                .isTrue();
    }

    @Test
    void onlyTheResultStaysCharged() {
        var budget = FakeBudget.ofMegabytes(64);
        Jq.evaluate("[range(1e5)] | length", budget);
        assertThat(budget.charged).isLessThan(100);

        JsonNode rows = Jq.evaluate("[range(1e4) | {n: ., text: \"t\\(.)\"}]", budget);
        long footprint = Footprint.of(rows, Long.MAX_VALUE);
        assertThat(budget.charged).isBetween(footprint / 2, footprint * 2);
    }

    @Test
    void aFailureLeavesNothingCharged() {
        var budget = FakeBudget.ofMegabytes(64);
        assertThatThrownBy(() -> Jq.evaluate("[range(1e5)] | error(\"no\")", budget))
                .hasMessage("no");
        assertThat(budget.charged).isZero();
    }

    @Test
    void endlessRecursionIsTooDeepAndTenThousandLevelsFitALargeStack() {
        assertThat(refusal("def f: 1 + f; f", Budget.UNLIMITED)).isEqualTo(ErrorCode.TOO_DEEP);

        var depth = CompletableFuture.supplyAsync(
                () -> Jq.evaluate("def f: if . > 0 then 1 + (. - 1 | f) end; 10000 | f", Budget.UNLIMITED),
                task -> Thread.ofPlatform().stackSize(64L << 20).start(task));
        assertThat(depth.join().intValue()).isEqualTo(10000);
    }
}
