package io.qdag.services.gateway;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/** A stand-in for a Pinot broker, which answers every query with one row once the test lets it. */
final class SlowBroker implements AutoCloseable {
    static final String LARGE_ID = "9007199254740993";
    static final String GRAPH =
            "{name: Query, target: rows, nodes: {rows: {type: PINOT, d2: olap, sql: 'SELECT id FROM t WHERE n = {{$QDAG_INPUT.n}}'}}}";

    private static final byte[] REPLY = """
            {"resultTable": {"dataSchema": {"columnNames": ["id"], "columnDataTypes": ["LONG"]}, "rows": [[%s]]},
             "exceptions": [], "numServersQueried": 1, "numServersResponded": 1, "numGroupsLimitReached": false}
            """.formatted(LARGE_ID).getBytes(StandardCharsets.UTF_8);

    final Set<String> traceparents = ConcurrentHashMap.newKeySet();

    private final HttpServer server;

    SlowBroker(Callable<?> beforeEachReply) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 4096);
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/query/sql", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                traceparents.addAll(exchange.getRequestHeaders().getOrDefault("traceparent", List.of()));
                beforeEachReply.call();
                // This server keeps few idle connections, and would close the others without a word.
                exchange.getResponseHeaders().set("Connection", "close");
                exchange.sendResponseHeaders(200, REPLY.length);
                exchange.getResponseBody().write(REPLY);
            } catch (Exception failure) {
                throw new IOException(failure);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
