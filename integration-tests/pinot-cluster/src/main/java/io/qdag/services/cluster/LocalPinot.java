package io.qdag.services.cluster;

import java.io.File;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.pinot.broker.broker.helix.HelixBrokerStarter;
import org.apache.pinot.controller.ControllerStarter;
import org.apache.pinot.server.starter.helix.HelixServerStarter;
import org.apache.pinot.spi.env.PinotConfiguration;
import org.apache.pinot.spi.services.ServiceStartable;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * ZooKeeper, a controller, three brokers and two servers in one JVM, which ends when its standard input does. A server's
 * query port listens on every interface whatever it is told, so this belongs in a network that has only loopback.
 */
public final class LocalPinot {
    public static final int CONTROLLER_PORT = 9000;
    public static final int BROKER_PORT = 8099;
    /** This broker wants Basic tester:example, and lets that user read only the table {@code airports}. */
    public static final int GUARDED_BROKER_PORT = 8199;
    /** This broker lowers every LIMIT to {@link #LIMIT_CAP}. */
    public static final int CAPPED_BROKER_PORT = 8299;

    public static final int LIMIT_CAP = 250;
    /** Low, so that tests can reach it. */
    public static final int GROUP_LIMIT = 10_000;
    /** The file that appears in the cluster's folder once everything runs. */
    public static final String READY = "ready";

    private static final String HOST = "127.0.0.1";
    private static final int ZOOKEEPER_PORT = 2181;
    private static final String ZOOKEEPER = HOST + ":" + ZOOKEEPER_PORT;
    private static final String CLUSTER = "local";

    private LocalPinot() {}

    /** Takes an empty folder. */
    public static void main(String[] arguments) throws Exception {
        // Pinot's threads would keep the JVM alive, and take long to stop.
        Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Path folder = Path.of(arguments[0]);
        File zookeeper = Files.createDirectories(folder.resolve("zookeeper")).toFile();
        ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.ofLiteral(HOST), ZOOKEEPER_PORT), 0)
                .startup(new ZooKeeperServer(zookeeper, zookeeper, 2000));
        startController(folder);
        startBroker(BROKER_PORT, Map.of());
        startBroker(
                GUARDED_BROKER_PORT,
                Map.of(
                        "pinot.broker.access.control.class",
                                "org.apache.pinot.broker.broker.BasicAuthAccessControlFactory",
                        "pinot.broker.access.control.principals", "tester",
                        "pinot.broker.access.control.principals.tester.password", "example",
                        "pinot.broker.access.control.principals.tester.tables", "airports"));
        startBroker(
                CAPPED_BROKER_PORT,
                Map.of(
                        "pinot.broker.enable.query.limit.override",
                        true,
                        "pinot.broker.query.response.limit",
                        LIMIT_CAP));
        startServer(folder.resolve("first"), 7050);
        startServer(folder.resolve("second"), 7060);
        Files.createFile(folder.resolve(READY));
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    private static void startController(Path folder) throws Exception {
        start(
                new ControllerStarter(),
                "controller",
                CONTROLLER_PORT,
                Map.of(
                        "controller.zk.str",
                        ZOOKEEPER,
                        "controller.helix.cluster.name",
                        CLUSTER,
                        "controller.host",
                        HOST,
                        "controller.access.protocols.http.vip",
                        "true",
                        "controller.data.dir",
                        folder.resolve("controller").toString(),
                        "controller.local.temp.dir",
                        folder.resolve("controller-temporary").toString()));
    }

    private static void startBroker(int port, Map<String, Object> particulars) throws Exception {
        var settings = new HashMap<>(particulars);
        settings.put("pinot.broker.hostname", HOST);
        settings.put("pinot.broker.enable.query.cancellation", true);
        start(new HelixBrokerStarter(), "pinot.broker.client", port, settings);
    }

    private static void startServer(Path folder, int port) throws Exception {
        start(
                new HelixServerStarter(),
                "pinot.server.adminapi",
                port + 1,
                Map.of(
                        "pinot.server.netty.host",
                        HOST,
                        "pinot.server.netty.port",
                        port,
                        "pinot.server.grpc.enable",
                        false,
                        // The option enableNullHandling needs this version.
                        "pinot.server.instance.currentDataTableVersion",
                        4,
                        "pinot.server.instance.dataDir",
                        folder.resolve("data").toString(),
                        "pinot.server.instance.segmentTarDir",
                        folder.resolve("archives").toString(),
                        "pinot.server.startup.enableServiceStatusCheck",
                        false,
                        "pinot.query.scheduler.enable.query.cancellation",
                        true,
                        "pinot.server.query.executor.num.groups.limit",
                        GROUP_LIMIT));
    }

    private static void start(ServiceStartable role, String httpPrefix, int httpPort, Map<String, Object> particulars)
            throws Exception {
        var settings = new HashMap<>(particulars);
        settings.put("pinot.zk.server", ZOOKEEPER);
        settings.put("pinot.cluster.name", CLUSTER);
        // Otherwise Pinot learns its own address by routing a socket towards a public one.
        settings.put("pinot.set.instance.id.to.hostname", true);
        // The plain port keys would add a second listener, on every interface.
        settings.put(httpPrefix + ".access.protocols", "http");
        settings.put(httpPrefix + ".access.protocols.http.host", HOST);
        settings.put(httpPrefix + ".access.protocols.http.port", httpPort);
        role.init(new PinotConfiguration(settings));
        role.start();
    }
}
