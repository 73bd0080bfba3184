package io.qdag.benchmarks.load;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Sends requests to a port on loopback, over as many kept connections as there are requests in flight. */
public final class Callers implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 30_000;

    private final Deque<Wire> idle = new ConcurrentLinkedDeque<>();
    private final InetSocketAddress address;

    public Callers(int port) {
        address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    public static byte[] post(String path, String json) {
        return Wire.encode("POST " + path + " HTTP/1.1\r\nHost: 127.0.0.1", json);
    }

    public Wire.Message send(byte[] request) throws IOException {
        Wire kept = idle.pollFirst();
        Wire wire = kept != null ? kept : connect();
        boolean reusable = false;
        try {
            wire.write(request);
            Wire.Message reply = wire.read();
            reusable = !reply.head().contains("Connection: close");
            return reply;
        } finally {
            if (reusable) {
                idle.addFirst(wire);
            } else {
                wire.close();
            }
        }
    }

    private Wire connect() throws IOException {
        var socket = new Socket();
        socket.connect(address, PATIENCE_MILLIS);
        socket.setSoTimeout(PATIENCE_MILLIS);
        return new Wire(socket);
    }

    /** Closes the idle connections. A later request opens another. */
    @Override
    public void close() throws IOException {
        for (Wire wire = idle.poll(); wire != null; wire = idle.poll()) {
            wire.close();
        }
    }
}
