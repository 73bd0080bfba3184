package io.qdag.benchmarks.headcount;

import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import io.qdag.core.EngineBuilder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The example's HeadcountGrowth graph, and what the stand-in sources answer it with. */
public final class Headcount {
    public static final String NAME = "HeadcountGrowth";
    public static final String PATH = "/v1/graphs/" + NAME + "/execute";
    public static final String INPUT = "{\"continentCode\":\"eu\"}";

    record Country(String code, long headcount) {}

    private static final List<Country> CURRENT =
            List.of(new Country("de", 1500), new Country("fr", 1210), new Country("es", 600));
    private static final List<Country> PREVIOUS =
            List.of(new Country("es", 800), new Country("de", 1000), new Country("fr", 1100));

    private Headcount() {}

    /** The graph's text. Benchmarks run from the repository's root. */
    public static String graph() throws IOException {
        return Files.readString(Path.of("examples/graphs/headcount-growth.yaml"));
    }

    /** An engine whose source {@code members} is the Pinot broker at this address. */
    public static EngineBuilder engine(URI broker) throws IOException {
        return Engine.builder()
                .config(Path.of("examples/pinot.yaml"))
                .environment(Map.of("PINOT_URL", broker.toString()))
                .graph(graph());
    }

    /** The right reply, as the hand-written code gives it. */
    public static String result() throws IOException, InterruptedException, SQLException {
        return Json.write(new HandWritten(Headcount::answer).growth("eu"));
    }

    static List<Country> answer(String sql) {
        return sql.contains("previousMembers") ? PREVIOUS : CURRENT;
    }
}
