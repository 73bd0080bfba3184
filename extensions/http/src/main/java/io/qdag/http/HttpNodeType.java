package io.qdag.http;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.definition.Shape.Plain;
import io.qdag.api.node.Expression;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.Node;
import io.qdag.api.node.NodeSpec;
import io.qdag.api.node.NodeType;
import io.qdag.api.node.SourceReference;
import io.qdag.api.node.Step;
import io.qdag.http.transport.Message;
import io.qdag.http.url.PathTemplate;
import io.qdag.http.url.QueryString;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The HTTP node. */
public final class HttpNodeType implements NodeType {
    @Override
    public String name() {
        return "HTTP";
    }

    @Override
    public String description() {
        return "The JSON that a service replies with.";
    }

    @Override
    public List<Field> fields() {
        return List.of(
                Field.required("source", Plain.TEXT, "An http source in qdag.yaml.")
                        .alsoSpelt("d2"),
                Field.optional("method", Shape.choice("GET", "POST", "PUT", "PATCH", "DELETE"), "Default GET."),
                Field.optional("path", Plain.TEXT, "A template, below the source's url. Values are percent-encoded."),
                Field.optional("query", Plain.EXPRESSION, "An object of parameters. An array repeats its parameter."),
                Field.optional("body", Plain.EXPRESSION, "Sent as JSON."),
                Field.optional(
                        "pages",
                        Shape.choice("all", "first"),
                        "What to keep of a reply whose Link header names a next page. Without it, such a reply fails."),
                Field.optional(
                        "idempotent",
                        Plain.FLAG,
                        "Sending it twice does no harm, so it may be retried, cached and shared. A GET always is."));
    }

    @Override
    public Node compile(NodeSpec spec) {
        String method = spec.get("method").text("GET");
        boolean reads = method.equals("GET");
        if (reads && spec.get("body").isPresent()) {
            spec.get("body").reject("A GET has no body.", "Add method: POST, and idempotent: true if it only reads.");
        }
        if (reads && !spec.get("idempotent").flag(true)) {
            spec.get("idempotent")
                    .reject("Clients and proxies may repeat any GET.", "A call that writes needs another method.");
        }
        boolean repeatable = spec.get("idempotent").flag(reads);
        var reading = switch (spec.get("pages").text("")) {
            case "all" -> HttpCall.Reading.ALL_PAGES;
            case "first" -> HttpCall.Reading.FIRST_PAGE;
            default -> HttpCall.Reading.WHOLE;
        };
        if (reading == HttpCall.Reading.ALL_PAGES && !repeatable) {
            spec.get("pages").reject("A call that may write is sent once.", "If it only reads, add idempotent: true.");
        }
        return new HttpNode(
                spec.source(spec.get("source")),
                method,
                PathTemplate.compile(spec, spec.get("path")),
                spec.get("query").isPresent() ? spec.expression(spec.get("query")) : null,
                spec.get("body").isPresent() ? spec.expression(spec.get("body")) : null,
                reading,
                repeatable);
    }

    private record HttpNode(
            SourceReference source,
            String method,
            PathTemplate path,
            @Nullable Expression query,
            @Nullable Expression body,
            HttpCall.Reading reading,
            boolean repeatable)
            implements Node {
        @Override
        public Step run(Inputs inputs) throws InterruptedException {
            var message = new Message(
                    method,
                    Message.target(path.bind(inputs), query == null ? "" : query.evaluateAs(QueryString::of, inputs)),
                    Map.of(),
                    body == null ? null : body.evaluateAs(Message::json, inputs),
                    repeatable);
            return new Step.Complete(source.send(new HttpCall(message, reading), inputs));
        }
    }
}
