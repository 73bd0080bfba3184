package io.qdag.duckdb;

import io.qdag.api.source.SourceCall;
import io.qdag.api.sql.BoundSql;
import io.qdag.api.sql.SqlQuery;
import io.qdag.api.sql.SqlSource;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import java.time.Duration;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Short ways for tests to ask a source. */
final class Queries {
    private Queries() {}

    static JsonNode send(SqlSource source, SqlQuery query) throws InterruptedException {
        return source.send(query, new SourceCall(Duration.ofMinutes(1), Budget.UNLIMITED, Json.object()))
                .value();
    }

    static JsonNode sql(SqlSource source, String sql) throws InterruptedException {
        return send(source, SqlQuery.of("SQL", BoundSql.of(sql)));
    }

    /** A table's rows as arrays, with single quotes to keep expectations readable. */
    static String cells(JsonNode table) {
        return table.path("data")
                .valueStream()
                .map(row -> row.valueStream().map(JsonNode::toString).collect(Collectors.joining(",", "[", "]")))
                .collect(Collectors.joining(" "))
                .replace('"', '\'');
    }
}
