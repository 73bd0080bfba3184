package io.qdag.gateway.http;

import io.qdag.api.error.QdagException;
import java.io.IOException;

/** Answers one kind of request, on a virtual thread of its own, so it may block. */
@FunctionalInterface
public interface Endpoint {
    /** Sends one reply, or throws a {@link QdagException}, which becomes a problem document. */
    void serve(Exchange exchange) throws IOException, InterruptedException;
}
