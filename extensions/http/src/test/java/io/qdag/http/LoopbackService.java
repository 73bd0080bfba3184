package io.qdag.http;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A service on loopback that records its calls and answers as a test tells it to. */
public final class LoopbackService implements AutoCloseable {
    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public final List<Call> calls = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile Script script = call -> call.reply(200, "{}");

    /** What the service does with a call. */
    public interface Script {
        void answer(Call call) throws IOException, InterruptedException;
    }

    /** A request as it arrived. */
    public record Call(String method, String target, Headers headers, String body, HttpExchange exchange) {
        public void reply(int status, String text, String... headerPairs) throws IOException {
            for (int index = 0; index < headerPairs.length; index += 2) {
                exchange.getResponseHeaders().add(headerPairs[index], headerPairs[index + 1]);
            }
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    public LoopbackService() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", exchange -> {
            try (exchange) {
                var call = new Call(
                        exchange.getRequestMethod(),
                        exchange.getRequestURI().toString(),
                        exchange.getRequestHeaders(),
                        new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8),
                        exchange);
                calls.add(call);
                script.answer(call);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public void answers(Script next) {
        script = next;
    }

    public void answers(String json) {
        answers(call -> call.reply(200, json));
    }

    public List<String> targets() {
        return calls.stream().map(Call::target).toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
