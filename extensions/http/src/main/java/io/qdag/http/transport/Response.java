package io.qdag.http.transport;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.value.Json;
import java.io.CharConversionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A reply whose body is still to be read. Closing it drops whatever is left. */
public final class Response implements AutoCloseable {
    private static final int MOST_ERROR_BYTES = 256 << 10;

    private final HttpResponse<InputStream> http;
    private final Allowance allowance;
    private final Faults faults;
    private final CompletableFuture<Boolean> reading;

    Response(HttpResponse<InputStream> http, Allowance allowance, Faults faults) {
        this.http = http;
        this.allowance = allowance;
        this.faults = faults;
        // The client's own timeout ends with the headers. Closing the stream is what wakes a stalled read.
        reading = new CompletableFuture<Boolean>().orTimeout(allowance.nanosLeft(), TimeUnit.NANOSECONDS);
        var _ = reading.whenComplete((_, _) -> {
            try {
                http.body().close();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
    }

    public int status() {
        return http.statusCode();
    }

    public @Nullable String header(String name) {
        List<String> values = http.headers().allValues(name);
        return values.isEmpty() ? null : String.join(", ", values);
    }

    URI uri() {
        return http.uri();
    }

    /** The body, which is one JSON value; a missing node if it is empty. */
    public JsonNode json() throws InterruptedException {
        try (JsonParser parser = new ChargingParser(Json.mapper().createParser(limitedBody()), allowance.budget())) {
            JsonNode value = parser.nextToken() == null
                    ? MissingNode.getInstance()
                    : Json.mapper().readTree(parser);
            if (reading.isDone()) {
                throw faults.timedOut();
            }
            return value;
        } catch (JacksonException failure) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            } else if (reading.isDone()) {
                throw faults.timedOut();
            } else if (failure.getCause() instanceof IOException broken
                    && !(broken instanceof CharConversionException)) {
                throw faults.broken(uri(), broken);
            }
            throw faults.malformed("something other than JSON")
                    .withDetail("Its type is " + Objects.requireNonNullElse(header("Content-Type"), "not given") + ". "
                            + failure.getOriginalMessage());
        }
    }

    /** The start of the body, to explain a failure; nothing if even that fails. */
    String excerpt() {
        try {
            return new String(http.body().readNBytes(MOST_ERROR_BYTES), StandardCharsets.UTF_8);
        } catch (IOException _) {
            return "";
        }
    }

    @Override
    public void close() {
        reading.complete(true);
    }

    private InputStream limitedBody() {
        return new FilterInputStream(http.body()) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int arrived = super.read(into, offset, length);
                if (arrived > 0 && !allowance.admits(arrived)) {
                    throw faults.of(ErrorCode.TOO_MUCH_MEMORY, "sent more than " + allowance.mostBytes() + " bytes")
                            .withHint("Ask for less, or raise the source's maxReplySize.");
                }
                return arrived;
            }
        };
    }
}
