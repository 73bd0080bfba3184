package io.qdag.client;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.source.Reply;
import io.qdag.api.source.SourceCall;
import io.qdag.api.source.SourceType;
import io.qdag.api.sql.SqlDialect;
import io.qdag.api.sql.SqlQuery;
import io.qdag.api.sql.SqlSource;
import io.qdag.api.value.Footprint;
import io.qdag.api.value.TableBuilder;
import java.util.HashMap;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A gateway's SQL source. Statements are bound here, in its dialect, and sent there. */
final class GatewaySource implements SqlSource {
    private final Connection connection;
    private final String name;
    private final Set<String> nodeTypes;
    private final SqlDialect dialect;

    GatewaySource(Connection connection, JsonNode entry) {
        this.connection = connection;
        this.name = entry.path("name").asString();
        this.nodeTypes =
                entry.path("nodeTypes").valueStream().map(JsonNode::asString).collect(Collectors.toUnmodifiableSet());
        this.dialect = dialect(entry.path("dialect").asString(), name);
    }

    @Override
    public SqlDialect dialect() {
        return dialect;
    }

    @Override
    public Set<String> nodeTypes() {
        return nodeTypes;
    }

    @Override
    public Reply send(SqlQuery query, SourceCall call) throws InterruptedException {
        var headers = new HashMap<>(call.headers());
        headers.putAll(Connection.naming(call.principal()));
        JsonNode body =
                query.describe().asObject().put("timeoutMs", call.timeout().toMillis());
        try {
            Answer answer = connection.post("/v1/sources/" + Connection.segment(name) + "/query", headers, body);
            JsonNode value = answer.member("value");
            if (value.path("data").size() > call.budget().rowLimit()) {
                throw TableBuilder.tooManyRows(call.budget());
            }
            call.budget().charge(Footprint.of(value, Long.MAX_VALUE));
            return new Reply(value, answer.body().path("incompleteness").stringValue(null));
        } catch (QdagException failure) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw failure;
        }
    }

    /** Never a guess: another dialect's quoting could let a value out of its place. */
    private static SqlDialect dialect(String id, String source) {
        return Stream.concat(
                        Stream.of(SqlDialect.STANDARD),
                        ServiceLoader.load(SourceType.class).stream().flatMap(type -> type.get().dialects().stream()))
                .filter(known -> SqlDialect.idOf(known).equals(id))
                .findFirst()
                .orElseThrow(() -> new QdagException(
                                ErrorCode.UNKNOWN_TYPE,
                                "The gateway's source '" + source + "' speaks a dialect that is not known here.")
                        .withDetail("The dialect is " + id + ".")
                        .withHint("Put that source's extension on the class path, in the gateway's version."));
    }
}
