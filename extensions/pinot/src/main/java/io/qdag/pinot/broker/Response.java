package io.qdag.pinot.broker;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A broker's answer, whose bytes are charged to a budget until it is closed. */
public final class Response implements AutoCloseable {
    private static final int CHUNK = 8192;

    private final String broker;
    private final int status;
    private final Budget budget;
    private byte[] body = {};
    private long charged;

    private Response(String broker, int status, Budget budget) {
        this.broker = broker;
        this.status = status;
        this.budget = budget;
    }

    static Response read(
            String source,
            String broker,
            HttpResponse<InputStream> http,
            long mostBytes,
            Deadline deadline,
            Budget budget)
            throws IOException {
        var response = new Response(broker, http.statusCode(), budget);
        // The client's own timeout ends with the headers. Closing the stream is what wakes a stalled read.
        var reading = new CompletableFuture<Boolean>().orTimeout(deadline.millisLeft(), TimeUnit.MILLISECONDS);
        try (InputStream stream = http.body()) {
            var _ = reading.whenComplete((_, failure) -> {
                if (failure instanceof TimeoutException) {
                    abandon(stream);
                }
            });
            response.fill(source, stream, mostBytes);
            return response;
        } catch (IOException failure) {
            response.close();
            throw reading.isDone() ? new HttpTimeoutException("The reply stalled.") : failure;
        } catch (RuntimeException failure) {
            response.close();
            throw failure;
        } finally {
            reading.complete(true);
        }
    }

    public String broker() {
        return broker;
    }

    public int status() {
        return status;
    }

    public byte[] body() {
        return body;
    }

    @Override
    public void close() {
        budget.charge(-charged);
        charged = 0;
    }

    private void fill(String source, InputStream stream, long mostBytes) throws IOException {
        var bytes = new ByteArrayOutputStream(CHUNK);
        byte[] chunk = new byte[CHUNK];
        for (int length = stream.read(chunk); length >= 0; length = stream.read(chunk)) {
            if (charged + length > mostBytes) {
                throw new QdagException(
                                ErrorCode.TOO_MUCH_MEMORY,
                                "The reply of source '" + source + "' is larger than " + mostBytes + " bytes.")
                        .withHint("Ask for fewer rows or columns, or raise the source's maxReplySize.");
            }
            budget.charge(length);
            charged += length;
            bytes.write(chunk, 0, length);
        }
        body = bytes.toByteArray();
    }

    private static void abandon(InputStream stream) {
        try {
            stream.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
