package io.qdag.benchmarks.load;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/**
 * One HTTP/1.1 connection whose messages are small and state their length. A general client would cost as much CPU as
 * the server that it measures, on the same cores.
 */
public final class Wire implements AutoCloseable {
    private static final String LENGTH = "\r\nContent-Length: ";
    private static final String BLANK_LINE = "\r\n\r\n";

    private final Socket socket;
    private final byte[] buffer = new byte[4096];

    /** A request or reply. */
    public record Message(String head, String body) {
        public int status() {
            return Integer.parseInt(head, "HTTP/1.1 ".length(), "HTTP/1.1 200".length(), 10);
        }
    }

    public Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
    }

    /** A message whose body is JSON in ASCII. */
    public static byte[] encode(String head, String body) {
        return (head + "\r\nContent-Type: application/json" + LENGTH + body.length() + BLANK_LINE + body)
                .getBytes(StandardCharsets.US_ASCII);
    }

    public void write(byte[] message) throws IOException {
        socket.getOutputStream().write(message);
    }

    public Message read() throws IOException {
        String text = more();
        while (!text.contains(BLANK_LINE)) {
            text += more();
        }
        int start = text.indexOf(BLANK_LINE) + BLANK_LINE.length();
        int header = text.indexOf(LENGTH, 0, start);
        int length =
                header < 0 ? 0 : Integer.parseInt(text, header + LENGTH.length(), text.indexOf('\r', header + 1), 10);
        while (text.length() < start + length) {
            text += more();
        }
        return new Message(text.substring(0, start), text.substring(start));
    }

    private String more() throws IOException {
        int count = socket.getInputStream().read(buffer);
        if (count < 0) {
            throw new EOFException();
        }
        return new String(buffer, 0, count, StandardCharsets.ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
