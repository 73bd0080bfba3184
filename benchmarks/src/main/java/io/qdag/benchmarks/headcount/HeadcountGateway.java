package io.qdag.benchmarks.headcount;

import io.qdag.benchmarks.load.ServerJvm;
import io.qdag.core.Engine;
import io.qdag.gateway.Gateway;
import java.io.IOException;
import java.net.URI;

/** The gateway with its default settings, serving the headcount graph. */
public final class HeadcountGateway {
    private HeadcountGateway() {}

    /** Takes a broker's address. */
    public static void main(String[] arguments) throws IOException {
        Engine engine = Headcount.engine(URI.create(arguments[0])).build();
        ServerJvm.attend(Gateway.serving(engine).port(0).start().url().getPort());
    }
}
