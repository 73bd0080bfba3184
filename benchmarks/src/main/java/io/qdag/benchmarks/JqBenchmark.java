package io.qdag.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import io.qdag.jq.JqCompiler;
import io.qdag.jq.JqContext;
import io.qdag.jq.JqProgram;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import net.thisptr.jackson.jq.BuiltinFunctionLoader;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Everyday table work, beside jackson-jq. Both sides compile once and read trees parsed from the same text. Ours also
 * answers to a deadline and a memory budget, as it does in a run. Each side first runs all the workloads, since a JVM
 * that has seen only one program would inline it as no real one can.
 */
@Comparison(value = "jq", iterationMillis = 300)
@State(org.openjdk.jmh.annotations.Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init")
public class JqBenchmark {
    private static final JsonNode[] NO_VARIABLES = {};
    private static final int MIXED_ROUNDS = 1000;

    public enum Workload {
        PLUCK("[.rows[].country]"),
        RESHAPE(".rows | map(select(.headcount > 500) | {id, country, growth: (.headcount - .previous)})"),
        GROUP(".rows | group_by(.country) | map({country: .[0].country, total: (map(.headcount) | add)})"),
        JOIN("(.countries | map({key: .code, value: .name}) | from_entries) as $names"
                + " | .rows | map(. + {countryName: $names[.country]})"),
        REDUCE("reduce .rows[] as $row ({}; .[$row.name] = $row.headcount)"),
        SORT(".rows | sort_by(.headcount)");

        private final String program;

        Workload(String program) {
            this.program = program;
        }
    }

    @Param
    public Workload workload;

    @Param({"10", "1000"})
    public int rows;

    private final ObjectMapper peerMapper = new ObjectMapper();
    private final Scope peerScope = Scope.newEmptyScope();
    private final JqContext context = new JqContext(new CountingBudget(), Instant.EPOCH);
    private JqProgram program;
    private JsonNode input;
    private JsonQuery peerProgram;
    private com.fasterxml.jackson.databind.JsonNode peerInput;

    @Setup
    public void prepare() throws IOException {
        BuiltinFunctionLoader.getInstance().loadFunctions(Versions.JQ_1_7, peerScope);
        for (Workload other : Workload.values()) {
            load(other, 10);
            for (int i = 0; i < MIXED_ROUNDS; i++) {
                ours();
                peer();
            }
        }
        load(workload, rows);
        if (!Json.parse(Json.write(ours())).equals(Json.parse(peer().getFirst().toString()))) {
            throw new IllegalStateException("The results of " + workload + " differ.");
        }
    }

    private void load(Workload chosen, int size) throws IOException {
        String text = Json.write(table(size));
        program = JqCompiler.standard().compile(chosen.program);
        input = Json.parse(text);
        peerProgram = JsonQuery.compile(chosen.program, Versions.JQ_1_7);
        peerInput = peerMapper.readTree(text);
    }

    private static JsonNode table(int size) {
        var random = new Random(size);
        ObjectNode table = Json.object();
        ArrayNode countries = table.putArray("countries");
        for (int i = 0; i < 3 + size / 20; i++) {
            countries.addObject().put("code", "c" + i).put("name", "Country " + i);
        }
        ArrayNode data = table.putArray("rows");
        for (int i = 0; i < size; i++) {
            data.addObject()
                    .put("id", i)
                    .put("name", "company-" + i)
                    .put("country", "c" + random.nextInt(countries.size()))
                    .put("headcount", random.nextInt(1000))
                    .put("previous", random.nextInt(1000));
        }
        return table;
    }

    @Benchmark
    public JsonNode ours() {
        return program.evaluate(input, NO_VARIABLES, context);
    }

    @Benchmark
    public List<com.fasterxml.jackson.databind.JsonNode> peer() throws IOException {
        var results = new ArrayList<com.fasterxml.jackson.databind.JsonNode>(1);
        peerProgram.apply(peerScope, peerInput, results::add);
        return results;
    }

    /** Does the work of a run's budget, with limits that are never reached. */
    private static final class CountingBudget implements Budget {
        private final long deadline = System.nanoTime() + TimeUnit.DAYS.toNanos(1);
        private final AtomicLong charged = new AtomicLong();

        @Override
        public void checkpoint() {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("The benchmark has run for a day.");
            }
        }

        @Override
        public void charge(long bytes) {
            charged.addAndGet(bytes);
        }

        @Override
        public int rowLimit() {
            return Integer.MAX_VALUE - 1;
        }
    }
}
