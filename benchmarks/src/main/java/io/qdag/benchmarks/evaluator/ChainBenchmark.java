package io.qdag.benchmarks.evaluator;

import com.linkedin.parseq.Task;
import io.qdag.benchmarks.Agreement;
import io.qdag.benchmarks.Comparison;
import io.qdag.dag.Graph;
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
 * Three trivial nodes in a row. A ParSeq task runs once, so its plan is built for each run; our graph is built once.
 */
@Comparison(value = "evaluator-chain", iterationMillis = 500)
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class ChainBenchmark {
    private final Adder adder = new Adder();
    private final ParSeq parSeq = new ParSeq();
    private final Graph<Integer, Void> graph = chain();
    private int input;

    @Setup
    public void prepare() {
        input = 1000;
        Agreement.require(ours(), peer());
    }

    private static Graph<Integer, Void> chain() {
        Graph.Builder<Integer, Void> builder = Graph.builder();
        builder.node("first", 1);
        builder.node("second", 2).dependsOn("first");
        builder.node("third", 3).dependsOn("second");
        return builder.target("third").build();
    }

    @Benchmark
    public int ours() {
        return adder.evaluate(graph, input);
    }

    @Benchmark
    public int peer() {
        return parSeq.evaluate(Task.callable("first", () -> input + 1)
                .map("second", value -> value + 2)
                .map("third", value -> value + 3));
    }

    @TearDown
    public void close() {
        adder.close();
        parSeq.close();
    }
}
