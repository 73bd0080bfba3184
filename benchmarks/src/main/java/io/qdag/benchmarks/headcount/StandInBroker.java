package io.qdag.benchmarks.headcount;

import io.qdag.benchmarks.load.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Answers the headcount graph's two queries on loopback, with all the fields of Pinot 0.11's replies. It shares the
 * machine with what is measured, so it does as little as it can.
 */
public final class StandInBroker implements AutoCloseable {
    private static final String BEFORE_ROWS = """
            {"resultTable":{"dataSchema":{"columnNames":["countryCode","headcount"],"columnDataTypes":["STRING","LONG"]},\
            "rows":[""";
    private static final String AFTER_ROWS = """
            ]},"exceptions":[],"numServersQueried":1,"numServersResponded":1,"numSegmentsQueried":1,\
            "numSegmentsProcessed":1,"numSegmentsMatched":1,"numConsumingSegmentsQueried":0,\
            "numConsumingSegmentsProcessed":0,"numConsumingSegmentsMatched":0,"numDocsScanned":3310,\
            "numEntriesScannedInFilter":0,"numEntriesScannedPostFilter":3310,"numGroupsLimitReached":false,\
            "totalDocs":9000,"timeUsedMs":1,"offlineThreadCpuTimeNs":0,"realtimeThreadCpuTimeNs":0,\
            "offlineSystemActivitiesCpuTimeNs":0,"realtimeSystemActivitiesCpuTimeNs":0,\
            "offlineResponseSerializationCpuTimeNs":0,"realtimeResponseSerializationCpuTimeNs":0,\
            "offlineTotalCpuTimeNs":0,"realtimeTotalCpuTimeNs":0,"segmentStatistics":[],"traceInfo":{},\
            "minConsumingFreshnessTimeMs":0,"numRowsResultSet":3,"numSegmentsPrunedByBroker":0,\
            "numSegmentsPrunedByServer":0,"numSegmentsPrunedInvalid":0,"numSegmentsPrunedByLimit":0,\
            "numSegmentsPrunedByValue":0,"explainPlanNumEmptyFilterSegments":0,"explainPlanNumMatchAllFilterSegments":0}""";

    private final ServerSocket listener = new ServerSocket(0, 4096, InetAddress.getLoopbackAddress());
    private final Map<List<Headcount.Country>, byte[]> replies = new ConcurrentHashMap<>();
    private final Duration delay;

    /** Starts a broker that takes this long over each query. */
    public StandInBroker(Duration delay) throws IOException {
        this.delay = delay;
        Thread.startVirtualThread(this::accept);
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort());
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void accept() {
        try {
            while (true) {
                var wire = new Wire(listener.accept());
                Thread.startVirtualThread(() -> serve(wire));
            }
        } catch (IOException failure) {
            if (!listener.isClosed()) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    private void serve(Wire wire) {
        try (wire) {
            while (true) {
                byte[] reply =
                        replies.computeIfAbsent(Headcount.answer(wire.read().body()), StandInBroker::reply);
                if (delay.isPositive()) {
                    Thread.sleep(delay);
                }
                wire.write(reply);
            }
        } catch (IOException | InterruptedException _) {
            // The client has closed its connection.
        }
    }

    private static byte[] reply(List<Headcount.Country> countries) {
        String rows = countries.stream()
                .map(country -> "[\"" + country.code() + "\"," + country.headcount() + "]")
                .collect(Collectors.joining(","));
        return Wire.encode("HTTP/1.1 200 OK", BEFORE_ROWS + rows + AFTER_ROWS);
    }
}
