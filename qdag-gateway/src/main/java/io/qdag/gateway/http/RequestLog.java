package io.qdag.gateway.http;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One line for each request that fails, or for every request. It names routes, not paths, which may hold tokens. */
public final class RequestLog {
    private static final Logger LOG = LoggerFactory.getLogger(RequestLog.class);
    private static final int LONGEST_ERROR = 4000;
    private static final int REFUSALS_A_SECOND = 20;

    private final boolean logsSuccesses;
    /** Logging each of a flood of refusals would take the CPU that refusing them is meant to save. */
    private final Quota refusals = new Quota(REFUSALS_A_SECOND);

    public RequestLog(boolean logsSuccesses) {
        this.logsSuccesses = logsSuccesses;
    }

    void record(Request request, Exchange exchange, int status, @Nullable QdagException failure) {
        if (!logsSuccesses && (failure == null || (isForLoad(failure) && !refusals.admits(System.nanoTime())))) {
            return;
        }
        // Text from outside is written as JSON, so that it cannot start a line of its own.
        String line = "request=" + exchange.id() + " method=" + request.getMethod() + " route="
                + Json.text(exchange.describeRoute())
                + " caller=" + Json.text(exchange.caller().identity().id()) + " status=" + status
                + " ms=" + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - request.getHeadersNanoTime());
        if (failure == null) {
            LOG.info("{}", line);
            return;
        }
        String error = failure.getMessage();
        LOG.atLevel(status >= 500 ? Level.WARN : Level.INFO)
                .setCause(failure.code() == ErrorCode.INTERNAL ? failure.getCause() : null)
                .log(
                        "{} code={} error={}",
                        line,
                        failure.code(),
                        Json.text(error.substring(0, Math.min(error.length(), LONGEST_ERROR))));
    }

    private static boolean isForLoad(QdagException failure) {
        return failure.code() == ErrorCode.OVERLOADED || failure.code() == ErrorCode.TOO_MANY_REQUESTS;
    }
}
