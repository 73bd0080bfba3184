package io.qdag.services.pinot;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.core.Engine;
import io.qdag.services.Project;
import io.qdag.services.cluster.LocalPinot;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** One PINOT node, run on the real Pinot and on DuckDB. */
record BothSources(Engine pinot, Engine duckdb) implements AutoCloseable {
    static BothSources of(String sql) throws IOException {
        return of(sql, Map.of());
    }

    static BothSources of(String sql, Map<String, ?> fields) throws IOException {
        Map<String, ?> node = node(sql, fields);
        return new BothSources(
                Project.of(broker(LocalPinot.BROKER_PORT), node, Map.of()),
                Project.of(Tables.onDuckDb(sql), node, Map.of()));
    }

    static Map<String, ?> broker(int port) {
        return Map.of("type", "pinot", "url", PinotCluster.url(port));
    }

    static Map<String, ?> node(String sql, Map<String, ?> fields) {
        var node = new HashMap<String, Object>(fields);
        node.putAll(Map.of("type", "PINOT", "source", "olap", "sql", sql));
        return node;
    }

    /** The rows, which must be the same on both, as must the columns. Pinot's types for no rows are not reliable. */
    JsonNode rows(Object input) {
        JsonNode real = pinot.run("Query", input);
        JsonNode standIn = duckdb.run("Query", input);
        String compared = real.path("data").isEmpty() ? "/data" : "";
        assertThat(real.at(compared).toString())
                .as("Pinot against DuckDB, for %s", input)
                .isEqualTo(standIn.at(compared).toString());
        assertThat(real.path("columns").findValuesAsString("name"))
                .isEqualTo(standIn.path("columns").findValuesAsString("name"));
        return real.path("data");
    }

    List<Integer> ids(Object input) {
        return rows(input).valueStream().map(row -> row.path("id").intValue()).toList();
    }

    @Override
    public void close() {
        pinot.close();
        duckdb.close();
    }
}
