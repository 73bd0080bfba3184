package io.qdag.benchmarks;

import io.qdag.api.definition.Field;
import io.qdag.api.node.Node;
import io.qdag.api.node.NodeSpec;
import io.qdag.api.node.NodeType;
import io.qdag.api.node.Step;
import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * The DUCKDB node beside the SQLITE node, on two tables of 100,000 rows. Each is a whole run of a graph with the same
 * SQL: loading both tables, the query, and building the result. DuckDB may use every core, as it does in a run.
 */
@Comparison("duckdb")
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init")
public class LocalSqlBenchmark {
    private static final int ROWS = 100_000;

    public enum Question {
        /** As many rows come out as went in. */
        JOIN("""
                SELECT a.company, a.headcount, 1e0 * (a.headcount - b.headcount) / b.headcount AS growth
                FROM later a JOIN earlier b ON a.company = b.company ORDER BY growth DESC, a.company"""),
        JOIN_AND_GROUP("""
                SELECT a.country, count(*) AS companies, sum(a.headcount - b.headcount) AS gain
                FROM later a JOIN earlier b ON a.company = b.company GROUP BY a.country ORDER BY a.country""");

        private final String sql;

        Question(String sql) {
            this.sql = sql;
        }
    }

    @Param
    public Question question;

    private Engine engine;

    @Setup
    public void setUp() {
        engine = Engine.builder()
                .nodeType(new Companies())
                .graph(graph("DUCKDB"))
                .graph(graph("SQLITE"))
                .build();
        JsonNode rows = ours().path("data");
        if (rows.isEmpty() || !rows.equals(peer().path("data"))) {
            throw new IllegalStateException("DUCKDB and SQLITE disagree on " + question);
        }
    }

    @TearDown
    public void tearDown() {
        engine.close();
    }

    @Benchmark
    public JsonNode ours() {
        return engine.run("DUCKDB", Map.of());
    }

    @Benchmark
    public JsonNode peer() {
        return engine.run("SQLITE", Map.of());
    }

    private Map<String, ?> graph(String type) {
        Map<String, ?> table = Map.of("type", "COMPANIES");
        return Map.of(
                "name",
                type,
                "target",
                "answer",
                "nodes",
                Map.of("later", table, "earlier", table, "answer", Map.of("type", type, "sql", question.sql)));
    }

    /** A table made beforehand, with the same companies in an order of its own, so that a run pays nothing for it. */
    private static final class Companies implements NodeType {
        @Override
        public String name() {
            return "COMPANIES";
        }

        @Override
        public String description() {
            return "Made-up companies.";
        }

        @Override
        public List<Field> fields() {
            return List.of();
        }

        @Override
        public Node compile(NodeSpec spec) {
            var random = new Random(spec.name().hashCode());
            var companies = new ArrayList<>(IntStream.range(0, ROWS).boxed().toList());
            Collections.shuffle(companies, random);
            ArrayNode rows = Json.array();
            for (int company : companies) {
                rows.addObject()
                        .put("company", "company-" + company)
                        .put("country", "country-" + company % 200)
                        .put("headcount", 1 + random.nextInt(5000));
            }
            return Node.pure(_ -> new Step.Complete(rows));
        }
    }
}
