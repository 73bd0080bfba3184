package io.qdag.benchmarks.evaluator;

import com.linkedin.parseq.Task;
import io.qdag.benchmarks.Agreement;
import io.qdag.benchmarks.Comparison;
import io.qdag.dag.Graph;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One trivial node, 98 that read it, and their sum. The peer hands the first value on with {@code flatMap}, which costs
 * it less than a shared task.
 */
@Comparison(value = "evaluator-diamond", iterationMillis = 500)
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class DiamondBenchmark {
    private static final int WIDTH = 98;

    private final Adder adder = new Adder();
    private final ParSeq parSeq = new ParSeq();
    private final Graph<Integer, Void> graph = diamond();
    private int input;

    @Setup
    public void prepare() {
        input = 1000;
        Agreement.require(ours(), peer());
    }

    private static Graph<Integer, Void> diamond() {
        Graph.Builder<Integer, Void> builder = Graph.builder();
        builder.node("top", 1);
        var bottom = builder.node("bottom", 0);
        for (int index = 0; index < WIDTH; index++) {
            builder.node("middle" + index, index).dependsOn("top");
            bottom.dependsOn("middle" + index);
        }
        return builder.target("bottom").build();
    }

    @Benchmark
    public int ours() {
        return adder.evaluate(graph, input);
    }

    @Benchmark
    public int peer() {
        return parSeq.evaluate(Task.callable("top", () -> input + 1)
                .flatMap("spread", DiamondBenchmark::spread)
                .map("bottom", DiamondBenchmark::sum));
    }

    private static Task<List<Integer>> spread(int top) {
        var middle = new ArrayList<Task<Integer>>(WIDTH);
        for (int index = 0; index < WIDTH; index++) {
            int addend = index;
            middle.add(Task.callable("middle", () -> top + addend));
        }
        return Task.par(middle);
    }

    private static int sum(List<Integer> values) {
        int sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum;
    }

    @TearDown
    public void close() {
        adder.close();
        parSeq.close();
    }
}
