package io.qdag.benchmarks;

import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import io.qdag.jq.JqCompiler;
import io.qdag.jq.JqContext;
import io.qdag.jq.JqProgram;
import io.qdag.sketches.SketchFunctions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.datasketches.theta.CompactThetaSketch;
import org.apache.datasketches.theta.ThetaIntersection;
import org.apache.datasketches.theta.ThetaSetOperation;
import org.apache.datasketches.theta.ThetaSketch;
import org.apache.datasketches.theta.ThetaUnion;
import org.apache.datasketches.theta.UpdatableThetaSketch;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@code theta_eval} over 100 cohorts, beside the library calls that one would write by hand for the same expression:
 * four unions of 20 cohorts intersected, less a fifth. Both sides end at the estimate. The peer wraps its bytes without
 * copying them, orders nothing and needs no universe.
 */
@Comparison(value = "theta_eval", iterationMillis = 500)
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init")
public class SketchBenchmark {
    private static final int CLAUSES = 5;
    private static final int COHORTS_PER_CLAUSE = 20;
    private static final int USERS = 400_000;
    private static final int DRAWS_PER_COHORT = 20_000;

    /** How both sides are given the cohorts. */
    public enum Form {
        /** Base64 of unordered images, as Pinot sends them. */
        TEXT,
        /** Ordered sketches in memory, as an earlier step leaves them. */
        DECODED
    }

    @Param
    public Form form;

    private final JqContext context = new JqContext(Budget.UNLIMITED, Instant.EPOCH);
    private final List<String> texts = new ArrayList<>();
    private final List<CompactThetaSketch> decoded = new ArrayList<>();
    private JqProgram program;
    private JsonNode input;

    @Setup
    public void prepare() {
        var random = new Random(1);
        ObjectNode request = Json.object();
        ArrayNode clauses = request.putObject("tree").putArray("and");
        for (int clause = 0; clause < CLAUSES; clause++) {
            ObjectNode holder = clauses.addObject();
            ArrayNode names = (clause == CLAUSES - 1 ? holder.putObject("not") : holder).putArray("or");
            for (int member = 0; member < COHORTS_PER_CLAUSE; member++) {
                CompactThetaSketch cohort = sketchOf(random.ints(DRAWS_PER_COHORT, 0, USERS));
                String name = "cohort" + texts.size();
                names.add(name);
                texts.add(text(cohort));
                decoded.add(cohort.compact(true, null));
                request.withObjectProperty("cohorts").put(name, texts.getLast());
            }
        }
        request.put("everyone", text(sketchOf(IntStream.range(0, USERS))));

        JqCompiler jq = JqCompiler.standard().withFunctions(new SketchFunctions().functions());
        input = jq.compile(form == Form.TEXT ? "." : "(.cohorts[], .everyone) |= ([.] | theta_union)")
                .evaluate(request, new JsonNode[0], context);
        program = jq.compile(". as {$cohorts, $everyone} | .tree | theta_eval($cohorts; $everyone) | theta_estimate");
        if (ours().get("estimate").longValue() != Math.round(peer())) {
            throw new IllegalStateException("The estimates differ: " + ours() + " and " + peer());
        }
    }

    @Benchmark
    public JsonNode ours() {
        return program.evaluate(input, new JsonNode[0], context);
    }

    @Benchmark
    public double peer() {
        ThetaIntersection all = ThetaSetOperation.builder().buildIntersection();
        for (int clause = 0; clause < CLAUSES - 1; clause++) {
            all.intersect(union(clause));
        }
        return ThetaSetOperation.builder()
                .buildANotB()
                .aNotB(all.getResult(false, null), union(CLAUSES - 1), false, null)
                .getEstimate();
    }

    private ThetaSketch union(int clause) {
        ThetaUnion union = ThetaSetOperation.builder().buildUnion();
        for (int index = clause * COHORTS_PER_CLAUSE; index < (clause + 1) * COHORTS_PER_CLAUSE; index++) {
            union.union(
                    form == Form.DECODED
                            ? decoded.get(index)
                            : CompactThetaSketch.wrap(Base64.getDecoder().decode(texts.get(index))));
        }
        return union.getResult(false, null);
    }

    private static CompactThetaSketch sketchOf(IntStream users) {
        UpdatableThetaSketch sketch = UpdatableThetaSketch.builder().build();
        users.forEach(sketch::update);
        return sketch.rebuild().compact(false, null);
    }

    private static String text(CompactThetaSketch sketch) {
        return Base64.getEncoder().encodeToString(sketch.toByteArray());
    }
}
