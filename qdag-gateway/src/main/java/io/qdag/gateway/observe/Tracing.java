package io.qdag.gateway.observe;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporterBuilder;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.qdag.api.definition.Setting;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where spans go: to the configured collector, to an embedder's own provider, or nowhere. */
public final class Tracing implements AutoCloseable {
    private final Tracer tracer;
    private final @Nullable SdkTracerProvider own;

    /** Reads {@code server.tracing}, and reports its problems there. Without it, spans go to the given provider. */
    public Tracing(Setting tracing, TracerProvider otherwise) {
        own = tracing.isPresent() ? exportingTo(tracing) : null;
        tracer = (own != null ? own : otherwise).get("io.qdag");
    }

    /**
     * Starts a run's span, within the trace that the request's headers name.
     *
     * @param headers a request header's value by its name
     */
    RunSpans start(String graph, String caller, String requestId, Function<String, @Nullable String> headers) {
        return new RunSpans(tracer, graph, caller, requestId, headers);
    }

    /** Sends the spans that are still queued. */
    @Override
    public void close() {
        if (own != null) {
            own.shutdown().join(3, TimeUnit.SECONDS);
        }
    }

    private static @Nullable SdkTracerProvider exportingTo(Setting tracing) {
        double sample = tracing.get("sample").json().isNumber()
                ? tracing.get("sample").json().doubleValue()
                : 1;
        if (sample < 0 || sample > 1) {
            tracing.get("sample").reject("This is a share, from 0 to 1.", null);
            return null;
        }
        OtlpHttpSpanExporterBuilder exporter = OtlpHttpSpanExporter.builder();
        try {
            exporter.setEndpoint(tracing.get("url").text());
        } catch (IllegalArgumentException _) {
            tracing.get("url")
                    .reject("This is not an http or https URL.", "For example: http://localhost:4318/v1/traces");
            return null;
        }
        tracing.get("headers").textsByKey().forEach(exporter::addHeader);
        return SdkTracerProvider.builder()
                .addResource(Resource.create(Attributes.of(
                        AttributeKey.stringKey("service.name"),
                        tracing.get("service").text("qdag"))))
                .setSampler(Sampler.parentBased(Sampler.traceIdRatioBased(sample)))
                .addSpanProcessor(BatchSpanProcessor.builder(exporter.build()).build())
                .build();
    }
}
