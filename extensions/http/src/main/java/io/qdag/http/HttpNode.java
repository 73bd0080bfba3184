package io.qdag.http;

import io.qdag.api.node.Expression;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.Node;
import io.qdag.api.node.SourceReference;
import io.qdag.api.node.Step;
import io.qdag.api.value.Json;
import io.qdag.http.transport.Message;
import io.qdag.http.url.PathTemplate;
import io.qdag.http.url.QueryString;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A compiled HTTP node. */
record HttpNode(
        SourceReference source,
        String method,
        PathTemplate path,
        @Nullable Expression query,
        @Nullable Expression body,
        HttpCall.Reading reading,
        boolean repeatable)
        implements Node {
    private static final Step AWAIT_CALLBACK = new Step.Suspend(Json.text("callback"), null);

    @Override
    public Step run(Inputs inputs) throws InterruptedException {
        if (!maySuspend()) {
            Map<String, String> headers =
                    method.equals("GET") ? Map.of() : Map.of(Message.IDEMPOTENCY_KEY, inputs.idempotencyKey());
            return new Step.Complete(source.send(bind(inputs, headers), inputs));
        }
        // Each attempt has its own callback, so the service must take it as a new job: hence the attempt's key.
        HttpCall submission =
                bind(inputs, Map.of(Message.IDEMPOTENCY_KEY, inputs.jobId()), Json.text(inputs.callbackUrl()));
        inputs.commit();
        source.send(submission, inputs);
        return AWAIT_CALLBACK;
    }

    @Override
    public Step resume(Inputs inputs, JsonNode handle, Optional<JsonNode> payload) {
        return payload.isPresent() ? new Step.Complete(payload.get()) : AWAIT_CALLBACK;
    }

    @Override
    public boolean maySuspend() {
        return reading == HttpCall.Reading.STATUS;
    }

    private HttpCall bind(Inputs inputs, Map<String, String> headers, JsonNode... variables) {
        String target = Message.target(
                path.bind(inputs, variables),
                query == null ? "" : query.evaluateAs(QueryString::of, inputs, variables));
        String content = body == null ? null : body.evaluateAs(Message::json, inputs, variables);
        return new HttpCall(new Message(method, target, headers, content, repeatable), reading);
    }
}
