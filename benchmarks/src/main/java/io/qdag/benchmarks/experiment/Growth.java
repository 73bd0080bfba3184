package io.qdag.benchmarks.experiment;

import io.qdag.benchmarks.load.Heap;
import io.qdag.benchmarks.load.Latencies;
import io.qdag.core.Engine;
import io.qdag.core.EngineBuilder;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What ten times the size costs, in time and in memory. */
final class Growth {
    private static final Duration WARM_UP = Duration.ofSeconds(2);
    private static final Duration MEASURING = Duration.ofSeconds(2);
    private static final int LEAST_ROUNDS = 5;

    private final Report report = new Report(
            "Work",
            "%s",
            "Size",
            "%,d",
            "ms",
            "%.3f",
            "At 10 times the size, ms",
            "%.3f",
            "Time",
            "%.1f×",
            "Bytes allocated",
            "%.1f×");

    private Growth() {}

    public static void main(String[] arguments) {
        var growth = new Growth();
        growth.loading("Load a chain of nodes", 600, Growth::chain);
        growth.running("Run that chain", 600, Growth::chain);
        growth.running(
                "JQ: group rows",
                10_000,
                rows -> onRows(rows, "{type: JQ, jq: '$left | group_by(.team) | map(map(.amount) | add)'}"));
        growth.running(
                "TRANSFORM: filter and sort rows",
                10_000,
                rows -> onRows(rows, "{type: TRANSFORM, from: left, filter: .amount > 100, sort: .amount}"));
        growth.running(
                "JOIN: rows with as many",
                10_000,
                rows -> onRows(rows, "{type: JOIN, dependencies: [left, right], keys: [id]}"));
        growth.running(
                "SQLITE: the same join",
                10_000,
                rows -> onRows(rows, "{type: SQLITE, sql: 'SELECT * FROM \"left\" JOIN \"right\" USING (id)'}"));
        growth.running("CALL: fan out to items", 100, Growth::fanOut);
        growth.loading("Load registered graphs", 100, Growth::registry);
        growth.running("Run one of them", 100, Growth::registry);
    }

    private void loading(String work, int size, IntFunction<EngineBuilder> project) {
        EngineBuilder small = project.apply(size);
        EngineBuilder large = project.apply(10 * size);
        compare(work, size, () -> small.build().close(), () -> large.build().close());
    }

    private void running(String work, int size, IntFunction<EngineBuilder> project) {
        try (Engine small = project.apply(size).build();
                Engine large = project.apply(10 * size).build()) {
            compare(work, size, () -> small.run("Main", Map.of()), () -> large.run("Main", Map.of()));
        }
    }

    /** The sizes take turns, so that they meet the same compiled code and the same disturbances. */
    private void compare(String work, int size, Runnable small, Runnable large) {
        alternate(WARM_UP, new Cost(small), new Cost(large));
        var smaller = new Cost(small);
        var larger = new Cost(large);
        alternate(MEASURING, smaller, larger);
        double from = smaller.times.millisAt(50);
        double to = larger.times.millisAt(50);
        report.row(work, size, from, to, to / from, (double) larger.bytes / smaller.bytes);
    }

    private static void alternate(Duration length, Cost first, Cost second) {
        long end = System.nanoTime() + length.toNanos();
        for (int round = 0; round < LEAST_ROUNDS || System.nanoTime() < end; round++) {
            first.measure();
            second.measure();
        }
    }

    private static final class Cost {
        private final Runnable work;
        private final Latencies times = new Latencies();
        private long bytes;

        Cost(Runnable work) {
            this.work = work;
        }

        void measure() {
            long allocated = Heap.allocated();
            long start = System.nanoTime();
            work.run();
            times.record(System.nanoTime() - start);
            bytes += Heap.allocated() - allocated;
        }
    }

    private static EngineBuilder chain(int nodes) {
        return Engine.builder().graph(chain("Main", nodes));
    }

    private static String chain(String name, int nodes) {
        return IntStream.range(1, nodes)
                .mapToObj(index -> "  n" + index + ": {type: JQ, jq: $n" + (index - 1) + " + 1}\n")
                .collect(Collectors.joining(
                        "",
                        "name: " + name + "\ntarget: n" + (nodes - 1) + "\nnodes:\n  n0: {type: LITERAL, value: 0}\n",
                        ""));
    }

    /** The time includes making the rows, as a source would have to. */
    private static EngineBuilder onRows(int rows, String node) {
        return Engine.builder().graph("""
                name: Main
                target: work
                nodes:
                  left: {type: JQ, jq: '[range(%d) | {id: ., team: (. %% 97), amount: (. * 7919 %% 1009)}]'}
                  right: {type: JQ, jq: '[range(%d) | {id: ., name: "member \\(.)"}]'}
                  work: %s
                """.formatted(rows, rows, node));
    }

    private static EngineBuilder fanOut(int items) {
        return Engine.builder().graph(chain("Item", 3)).graph("""
                name: Main
                target: each
                nodes:
                  each: {type: CALL, graph: Item, forEach: '[range(%d)]', input: {item: $item}}
                """.formatted(items));
    }

    private static EngineBuilder registry(int graphs) {
        EngineBuilder builder = chain(10);
        IntStream.range(1, graphs).forEach(index -> builder.graph(chain("Other" + index, 10)));
        return builder;
    }
}
