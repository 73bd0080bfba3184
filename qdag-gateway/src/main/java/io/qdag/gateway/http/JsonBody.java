package io.qdag.gateway.http;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import java.io.IOException;
import org.eclipse.jetty.server.Request;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.JsonNode;

/** Reads a request's body. Whatever its declared type, it is JSON. */
final class JsonBody {
    private JsonBody() {}

    static JsonNode read(Request request, long limit) {
        if (request.getLength() > limit) {
            throw tooLarge(limit);
        }
        byte[] bytes;
        try {
            long expected = request.getLength() < 0 ? limit : request.getLength();
            bytes = Request.asInputStream(request).readNBytes(Math.clamp(expected + 1, 1, Integer.MAX_VALUE));
        } catch (IOException failure) {
            throw new QdagException(ErrorCode.INVALID_INPUT, "The body did not arrive whole.", failure);
        }
        if (bytes.length > limit) {
            throw tooLarge(limit);
        }
        return parse(bytes);
    }

    private static JsonNode parse(byte[] bytes) {
        try {
            JsonNode value = Json.mapper().readTree(bytes);
            return value.isMissingNode() ? Json.object() : value;
        } catch (StreamConstraintsException _) {
            throw new QdagException(
                    ErrorCode.INVALID_INPUT,
                    "The body is nested more than " + Json.MAX_DEPTH + " deep, or has too long a number or key.");
        } catch (NumberFormatException _) {
            throw new QdagException(ErrorCode.INVALID_INPUT, "The body holds a number that is out of range.");
        } catch (JacksonException failure) {
            TokenStreamLocation place = failure.getLocation();
            String where = place == null || place.getLineNr() < 1
                    ? ""
                    : " at line " + place.getLineNr() + ", column " + place.getColumnNr();
            // What follows a bracket or backtick in the parser's message is about the parser's own settings.
            String cause = failure.getOriginalMessage().split(" \\(|`|:", 2)[0].strip();
            throw new QdagException(ErrorCode.INVALID_INPUT, "The body is not valid JSON" + where + ": " + cause + ".");
        }
    }

    private static QdagException tooLarge(long limit) {
        return new QdagException(
                ErrorCode.INPUT_TOO_LARGE, "The body is larger than the limit of " + limit + " bytes.");
    }
}
