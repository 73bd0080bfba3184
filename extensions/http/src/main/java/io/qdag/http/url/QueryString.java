package io.qdag.http.url;

import io.qdag.api.value.Json;
import java.util.List;
import java.util.StringJoiner;
import tools.jackson.databind.JsonNode;

/** An object as the parameters of a URL. */
public final class QueryString {
    private QueryString() {}

    /** A null is left out, and an array repeats its parameter. */
    public static String of(JsonNode parameters) {
        if (!parameters.isObject() && !parameters.isNull()) {
            throw new IllegalArgumentException("A query is an object, not " + Json.kind(parameters) + ".");
        }
        var query = new StringJoiner("&");
        for (var parameter : parameters.properties()) {
            String place = "The parameter '" + parameter.getKey() + "'";
            List<String> values = UrlText.items(parameter.getValue(), place);
            if (values.isEmpty() && parameter.getValue().isArray()) {
                throw new IllegalArgumentException(place + " is an empty list, which a URL cannot tell from no filter "
                        + "at all. Skip the call with a CONDITIONAL node, or give null to leave the parameter out.");
            }
            String name = UrlText.encode(parameter.getKey());
            values.forEach(value -> query.add(name + "=" + UrlText.encode(value)));
        }
        return query.toString();
    }
}
