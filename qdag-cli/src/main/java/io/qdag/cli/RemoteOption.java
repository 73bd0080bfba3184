package io.qdag.cli;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.client.GatewayClient;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A gateway to work on, in place of the project. Its credential is not an option, which every process could read. */
final class RemoteOption {
    private static final String CREDENTIAL = "QDAG_TOKEN";

    @Option(
            names = "--remote",
            paramLabel = "URL",
            order = 30,
            description = "Do it on this gateway, with the key or token in QDAG_TOKEN. Needs no project.")
    private @Nullable URI remote;

    interface Work<T> {
        T on(GatewayClient gateway) throws IOException;
    }

    static GatewayClient.Builder client(URI gateway) {
        GatewayClient.Builder builder = GatewayClient.to(gateway);
        Optional.ofNullable(System.getenv(CREDENTIAL))
                .filter(secret -> !secret.isBlank())
                .ifPresent(builder::credential);
        return builder;
    }

    boolean isGiven() {
        return remote != null;
    }

    <T> T use(PrintWriter err, Work<T> work) throws IOException {
        try (GatewayClient gateway = client(Objects.requireNonNull(remote))
                .onWait(new RunProgress(err)::onWait)
                .build()) {
            return work.on(gateway);
        } catch (QdagException failure) {
            throw failure.code() == ErrorCode.UNAUTHENTICATED
                    ? failure.withHint("Put a valid key or token in " + CREDENTIAL + ".")
                    : failure;
        }
    }
}
