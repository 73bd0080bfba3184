package io.qdag.gateway.http;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;

/** Sends a small reply in one write, with its length, and a large one in pieces, so that it is never held twice. */
final class ReplyStream extends OutputStream {
    private static final int PIECE = 64 << 10;

    private final Response response;
    private byte[] buffer = {};
    private int size;

    ReplyStream(Response response) {
        this.response = response;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (size >= PIECE) {
            send(false);
        }
        if (size + length > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(size + length, 2 * buffer.length));
        }
        System.arraycopy(bytes, offset, buffer, size, length);
        size += length;
    }

    void finish() throws IOException {
        send(true);
    }

    private void send(boolean last) throws IOException {
        Content.Sink.write(response, last, ByteBuffer.wrap(buffer, 0, size));
        size = 0;
    }
}
