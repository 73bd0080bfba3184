package io.qdag.client;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.net.http.HttpHeaders;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A gateway's reply. */
record Answer(int status, HttpHeaders headers, JsonNode body) {
    /** The body of a success. Anything else is thrown as the failure that it describes. */
    JsonNode value() {
        if (status / 100 != 2) {
            throw failure();
        }
        return body;
    }

    JsonNode member(String name) {
        return value().optional(name).orElseThrow(() -> foreign(status));
    }

    static QdagException foreign(int status) {
        return new QdagException(
                        ErrorCode.UNAVAILABLE, "The reply, with status " + status + ", is not a QDAG gateway's.")
                .withHint("Check the gateway's address, and any proxy in front of it.")
                .withTransient(status == 429 || status >= 502);
    }

    private QdagException failure() {
        String name = body.path("code").stringValue("");
        if (name.isEmpty() || !body.path("detail").isString()) {
            return foreign(status);
        }
        // A newer gateway may know more codes.
        ErrorCode code = Stream.of(ErrorCode.values())
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElse(ErrorCode.INTERNAL);
        String summary = body.get("detail").stringValue();
        String diagnosis = body.at("/diagnostic/message")
                .stringValue("")
                .replace(summary, "")
                .strip();
        var failure = new QdagException(code, summary)
                .withDetail((diagnosis + "\nThe gateway's log has it as request "
                                + body.path("requestId").asString("") + ".")
                        .strip())
                .withHint(body.path("hint").stringValue(null))
                .withTransient(body.path("transient").asBoolean(false)
                        || headers.firstValue("Retry-After").isPresent());
        return body.hasNonNull("node") ? failure.withNode(body.get("node").asString()) : failure;
    }
}
