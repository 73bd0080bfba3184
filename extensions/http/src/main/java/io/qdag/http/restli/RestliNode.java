package io.qdag.http.restli;

import io.qdag.api.error.QdagException;
import io.qdag.api.node.Expression;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.Node;
import io.qdag.api.node.SourceReference;
import io.qdag.api.node.Step;
import io.qdag.api.value.Json;
import io.qdag.api.value.Page;
import io.qdag.http.transport.Message;
import io.qdag.http.transport.ServiceRequest;
import io.qdag.http.url.PathTemplate;
import io.qdag.http.url.UrlText;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A compiled RESTLI node.
 *
 * @param name the finder's or action's, encoded
 * @param projection the {@code fields} parameter, or nothing
 */
record RestliNode(
        SourceReference source,
        String method,
        PathTemplate resource,
        String name,
        @Nullable Expression key,
        Expression params,
        String projection,
        Expression page,
        @Nullable Integer pageSize,
        boolean idempotent)
        implements Node {
    /** As parameters, these would choose another method, or hide a part of the reply. */
    private static final Set<String> RESERVED =
            Set.of("q", "bq", "ids", "action", "start", "count", "fields", "pagingFields", "metadataFields", "altkey");

    @Override
    public Step run(Inputs inputs) throws InterruptedException {
        String path = resource.bind(inputs, Notation::forPath).replaceFirst("/$", "");
        if (key != null && !method.equals("batch_get")) {
            path += "/" + key.evaluateAs(value -> PathTemplate.segment(Notation.forPath(value)), inputs);
        }
        var address = new Address(path, "");
        ServiceRequest request = switch (method) {
            case "get" -> new Get(reading(address, inputs));
            case "batch_get" -> {
                Address collection = reading(address, inputs);
                yield Objects.requireNonNull(key).evaluateAs(keys -> BatchGet.of(collection, keys), inputs);
            }
            case "get_all" -> new Listing(reading(address, inputs), pageFor(inputs), pageSize);
            case "finder" -> new Listing(reading(address.with("q=" + name), inputs), pageFor(inputs), pageSize);
            default ->
                new Action(address.with("action=" + name)
                        .post(
                                params.evaluateAs(value -> Message.json(given(value)), inputs),
                                inputs.idempotencyKey(),
                                idempotent));
        };
        boolean asksNothing = request instanceof BatchGet batch && batch.names().isEmpty();
        return new Step.Complete(asksNothing ? Json.object() : source.send(request, inputs));
    }

    private Address reading(Address address, Inputs inputs) {
        return address.with(params.evaluateAs(RestliNode::query, inputs)).with(projection);
    }

    private @Nullable Page pageFor(Inputs inputs) {
        JsonNode value = page.evaluate(inputs);
        try {
            return value.isNull() ? null : Page.of(value);
        } catch (QdagException invalid) {
            throw page.invalid(invalid.summary());
        }
    }

    private static String query(JsonNode params) {
        var query = new StringJoiner("&");
        for (var parameter : given(params).properties()) {
            if (RESERVED.contains(parameter.getKey())) {
                throw new IllegalArgumentException("Rest.li keeps the parameter '" + parameter.getKey()
                        + "' for itself. Use the node's name, key, fields or page.");
            }
            query.add(UrlText.encode(parameter.getKey()) + "=" + Notation.forUrl(parameter.getValue()));
        }
        return query.toString();
    }

    /** The parameters that are not null. */
    private static ObjectNode given(JsonNode params) {
        if (!params.isObject() && !params.isNull()) {
            throw new IllegalArgumentException("The params are an object, not " + Json.kind(params) + ".");
        }
        return params instanceof ObjectNode all ? Json.object().setAll(all).removeIf(JsonNode::isNull) : Json.object();
    }
}
