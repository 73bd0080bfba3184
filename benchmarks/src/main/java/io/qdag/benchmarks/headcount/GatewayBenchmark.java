package io.qdag.benchmarks.headcount;

import io.qdag.benchmarks.Agreement;
import io.qdag.benchmarks.Comparison;
import io.qdag.benchmarks.load.Callers;
import io.qdag.benchmarks.load.ServerJvm;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Requests a second from callers that never pause. The server has a JVM of its own; the callers and the broker share
 * another. Every reply is compared with the right one.
 */
@Comparison(value = "gateway", iterationMillis = 6000)
@State(Scope.Benchmark)
@BenchmarkMode(Mode.Throughput)
@Threads(32)
@Fork(jvmArgsAppend = "-Djmh.executor=VIRTUAL")
@SuppressWarnings("NullAway.Init")
public class GatewayBenchmark {
    private static final byte[] REQUEST = Callers.post(Headcount.PATH, Headcount.INPUT);

    private StandInBroker broker;
    private ServerJvm server;
    private Callers callers;
    private String expected;

    @Setup
    public void start(BenchmarkParams run) throws Exception {
        broker = new StandInBroker(Duration.ZERO);
        Class<?> main = run.getBenchmark().endsWith(".ours") ? HeadcountGateway.class : HandWrittenEndpoint.class;
        server = new ServerJvm(List.of(), main, broker.url());
        callers = new Callers(server.port());
        expected = Headcount.result();
    }

    @Benchmark
    public void ours() throws IOException {
        Agreement.require(callers.send(REQUEST).body(), expected);
    }

    @Benchmark
    public void peer() throws IOException {
        Agreement.require(expected, callers.send(REQUEST).body());
    }

    @TearDown
    public void stop() throws IOException {
        callers.close();
        server.close();
        broker.close();
    }
}
