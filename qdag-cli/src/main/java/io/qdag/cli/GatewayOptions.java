package io.qdag.cli;

import io.qdag.api.RunRequest;
import io.qdag.api.RunResult;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import io.qdag.client.GatewayClient;
import io.qdag.core.EngineBuilder;
import io.qdag.core.format.TableFormat;
import io.qdag.core.schema.Outline;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;

/** A gateway to run on, or to reach sources through. Its credential is not an option, which every process could read. */
final class GatewayOptions implements AutoCloseable {
    private static final String CREDENTIAL = "QDAG_TOKEN";

    @Option(
            names = "--remote",
            paramLabel = "URL",
            order = 30,
            description = "Run the gateway's graph of this name there, with the key or token in QDAG_TOKEN.")
    private @Nullable URI remote;

    @Option(
            names = "--via",
            paramLabel = "URL",
            order = 31,
            description = "Run here, but send SQL through this gateway's sources. For admins.")
    private @Nullable URI via;

    private @Nullable GatewayClient client;

    boolean isRemote() {
        return remote != null;
    }

    /** The builder, with the gateway's sources in place of the project's if that was asked for. */
    EngineBuilder route(EngineBuilder builder) {
        return via == null ? builder : builder.replaceSources(connect(via).sources());
    }

    /**
     * Runs a graph on the gateway.
     *
     * @param usesLocalOptions whether the command has options that only a run in this process can honour
     * @param trace where to show the run's nodes, if anywhere
     */
    RunResult run(String graph, RequestOptions request, boolean usesLocalOptions, @Nullable PrintWriter trace)
            throws IOException {
        if (usesLocalOptions || via != null) {
            throw new QdagException(ErrorCode.INVALID_INPUT, "--remote cannot be used with --node, --record or --via.")
                    .withHint("Use --via in its place, to run the graph here on the gateway's sources.");
        }
        GatewayClient gateway = connect(Objects.requireNonNull(remote));
        ArrayNode nodes = Json.array();
        try {
            RunRequest asked =
                    request.request(graph, Outline.of(gateway.describe(graph).path("input")));
            return trace == null
                    ? gateway.execute(asked)
                    : gateway.trace(
                            asked,
                            whole -> whole.path("nodes")
                                    .forEach(node -> nodes.add(node.asObject()
                                            .retain(
                                                    "path",
                                                    "type",
                                                    "status",
                                                    "startMs",
                                                    "durationMs",
                                                    "rows",
                                                    "cached"))));
        } catch (QdagException failure) {
            throw failure.code() == ErrorCode.UNAUTHENTICATED
                    ? failure.withHint("Put a valid key or token in " + CREDENTIAL + ".")
                    : failure;
        } finally {
            if (trace != null && !nodes.isEmpty()) {
                TableFormat.write(nodes, trace);
            }
        }
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
        }
    }

    private GatewayClient connect(URI gateway) {
        GatewayClient.Builder builder = GatewayClient.to(gateway);
        Optional.ofNullable(System.getenv(CREDENTIAL))
                .filter(secret -> !secret.isBlank())
                .ifPresent(builder::credential);
        client = builder.build();
        return client;
    }
}
