package io.qdag.benchmarks.evaluator;

import io.qdag.dag.Evaluator;
import io.qdag.dag.Graph;
import io.qdag.dag.Outcome;
import io.qdag.dag.Placement;
import io.qdag.dag.Step;
import io.qdag.dag.Task;
import io.qdag.dag.Visitor;

/** Trivial nodes: each adds its own number to its dependencies' values, or to the input if it has none. */
final class Adder implements Visitor<Integer, Integer>, AutoCloseable {
    private final Evaluator evaluator = Evaluator.builder().build();

    int evaluate(Graph<Integer, ?> graph, int input) {
        return ((Outcome.Finished<Integer>) evaluator.start(graph, this, input).drive()).value();
    }

    @Override
    public Step<Integer> run(Task<Integer, Integer> task) {
        int sum = task.data() + (task.dependencyCount() == 0 ? task.input() : 0);
        for (int index = 0; index < task.dependencyCount(); index++) {
            sum += task.dependency(index);
        }
        return new Step.Complete<>(sum);
    }

    @Override
    public Placement placement(Integer addend) {
        return Placement.INLINE;
    }

    @Override
    public void close() {
        evaluator.close();
    }
}
