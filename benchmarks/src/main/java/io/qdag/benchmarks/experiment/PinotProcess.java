package io.qdag.benchmarks.experiment;

import io.qdag.api.value.Json;
import io.qdag.benchmarks.load.Cores;
import io.qdag.benchmarks.load.ServerJvm;
import java.io.File;
import java.io.IOException;
import java.net.NetworkInterface;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The real Pinot of the integration tests, on the cores that the engine does not use, with two tables of members. */
final class PinotProcess implements AutoCloseable {
    static final URI BROKER = URI.create("http://127.0.0.1:8099");

    private static final URI CONTROLLER = URI.create("http://127.0.0.1:9000");
    private static final Path MODULE =
            Path.of("integration-tests/pinot-cluster/target").toAbsolutePath();
    private static final Duration PATIENCE = Duration.ofMinutes(8);
    private static final List<String> TABLES = List.of("currentMembers", "previousMembers");
    private static final List<String> COLUMNS = List.of("continentCode", "countryCode", "companyCode");
    private static final int ROWS = 20_000;
    private static final int COUNTRIES = 20;
    private static final int COMPANIES = 2000;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path folder =
            Files.createTempDirectory(Path.of("benchmarks/target").toAbsolutePath(), "pinot");
    private final Process process;

    PinotProcess() throws IOException {
        for (NetworkInterface network : NetworkInterface.networkInterfaces().toList()) {
            if (network.isUp() && !network.isLoopback()) {
                throw new IOException("Pinot listens on every interface, and " + network.getName()
                        + " is up. Use benchmarks/experiment.");
            }
        }
        var command = new ArrayList<>(Cores.others());
        command.addAll(List.of(
                ServerJvm.JAVA,
                "-Xmx2g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                MODULE.resolve("classes") + File.pathSeparator + Files.readString(MODULE.resolve("classpath.txt")),
                "io.qdag.services.cluster.LocalPinot",
                folder.toString()));
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    /** Waits for the cluster, and then until it serves both tables. */
    void load() throws Exception {
        await(() -> Files.exists(folder.resolve("ready")));
        for (String table : TABLES) {
            create(table);
        }
        for (String table : TABLES) {
            await(() -> Json.parse(post(BROKER.resolve("/query/sql"), Map.of("sql", "SELECT count(*) FROM " + table)))
                            .at("/resultTable/rows/0/0")
                            .asInt(0)
                    == ROWS);
        }
    }

    private void create(String table) throws IOException, InterruptedException {
        post(
                CONTROLLER.resolve("/schemas"),
                Map.of(
                        "schemaName",
                        table,
                        "dimensionFieldSpecs",
                        COLUMNS.stream()
                                .map(name -> Map.of("name", name, "dataType", "STRING"))
                                .toList()));
        post(
                CONTROLLER.resolve("/tables"),
                Map.of(
                        "tableName", table,
                        "tableType", "OFFLINE",
                        "segmentsConfig", Map.of("replication", "1", "schemaName", table),
                        "tenants", Map.of(),
                        "metadata", Map.of(),
                        "tableIndexConfig",
                                Map.of("loadMode", "MMAP", "invertedIndexColumns", List.of("continentCode"))));
        var random = new Random(table.hashCode());
        List<String> continents = List.of("eu", "na", "as", "af");
        String rows = Stream.generate(() -> continents.get(random.nextInt(continents.size())) + ",country"
                        + random.nextInt(COUNTRIES) + ",company" + random.nextInt(COMPANIES))
                .limit(ROWS)
                .collect(Collectors.joining("\n", String.join(",", COLUMNS) + "\n", ""));
        send(
                CONTROLLER.resolve("/ingestFromFile?tableNameWithType=" + table + "_OFFLINE&batchConfigMapStr="
                        + URLEncoder.encode("{\"inputFormat\":\"csv\"}", StandardCharsets.UTF_8)),
                "multipart/form-data; boundary=rows",
                "--rows\r\nContent-Disposition: form-data; name=\"file\"; filename=\"rows\"\r\n\r\n" + rows
                        + "\r\n--rows--\r\n");
    }

    private String post(URI url, Object body) throws IOException, InterruptedException {
        return send(url, "application/json", Json.write(Json.of(body)));
    }

    private String send(URI url, String type, String body) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(url)
                        .timeout(PATIENCE)
                        .header("Content-Type", type)
                        .POST(BodyPublishers.ofString(body))
                        .build(),
                BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(url + ": " + response.body());
        }
        return response.body();
    }

    private void await(Callable<Boolean> holds) throws Exception {
        long start = System.nanoTime();
        while (!holds.call()) {
            if (process.waitFor(Duration.ofMillis(200)) || System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IOException("Pinot did not get ready. See " + folder.resolve("log"));
            }
        }
    }

    @Override
    public void close() {
        http.close();
        process.destroyForcibly();
    }
}
