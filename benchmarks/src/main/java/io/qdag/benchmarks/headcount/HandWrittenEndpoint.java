package io.qdag.benchmarks.headcount;

import io.qdag.api.value.Json;
import io.qdag.benchmarks.load.ServerJvm;
import java.net.URI;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import tools.jackson.databind.JsonNode;

/** The gateway's peer: one plain Jetty handler, on virtual threads as the gateway's is. */
final class HandWrittenEndpoint extends Handler.Abstract {
    private final HandWritten methodology;

    private HandWrittenEndpoint(HandWritten methodology) {
        this.methodology = methodology;
    }

    /** Takes a broker's address. */
    public static void main(String[] arguments) throws Exception {
        var threads = new QueuedThreadPool();
        threads.setReservedThreads(0);
        threads.setVirtualThreadsExecutor(Thread::startVirtualThread);
        var server = new Server(threads);
        var connector = new ServerConnector(server, 0, -1);
        connector.setHost("127.0.0.1");
        connector.setAcceptQueueSize(4096);
        server.addConnector(connector);
        server.setHandler(new HandWrittenEndpoint(HandWritten.on(URI.create(arguments[0]))));
        server.start();
        ServerJvm.attend(connector.getLocalPort());
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        if (!request.getMethod().equals("POST")
                || !Request.getPathInContext(request).equals(Headcount.PATH)) {
            return false;
        }
        JsonNode continent =
                Json.mapper().readTree(Content.Source.asInputStream(request)).path("continentCode");
        if (!continent.isString()) {
            Response.writeError(request, response, callback, 400, "continentCode must be text.");
            return true;
        }
        byte[] body = Json.mapper().writeValueAsBytes(methodology.growth(continent.stringValue()));
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
        response.write(true, ByteBuffer.wrap(body), callback);
        return true;
    }
}
