package io.qdag.gateway.http;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.value.Json;
import java.nio.ByteBuffer;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import tools.jackson.databind.node.ObjectNode;

/** Problem documents for what the server refuses before any route sees it, in place of its HTML pages. */
public final class ProtocolErrors implements Request.Handler {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        response.getHeaders().remove("Cache-Control");
        String id = Exchange.begin(request, response);
        ObjectNode document = switch (status) {
            case 503 -> {
                response.getHeaders().put("Retry-After", "1");
                yield ProblemDocument.of(status, ErrorCode.UNAVAILABLE, "The gateway is stopping.");
            }
            case 500 -> ProblemDocument.of(status, ErrorCode.INTERNAL, "The gateway failed.");
            case 413, 414, 431 ->
                ProblemDocument.of(status, ErrorCode.INPUT_TOO_LARGE, "The request's URL or headers are too large.");
            default -> ProblemDocument.of(status, ErrorCode.INVALID_INPUT, "The request is not well-formed HTTP.");
        };
        response.getHeaders().put("Content-Type", ProblemDocument.CONTENT_TYPE);
        response.write(true, ByteBuffer.wrap(Json.mapper().writeValueAsBytes(document.put("requestId", id))), callback);
        return true;
    }
}
