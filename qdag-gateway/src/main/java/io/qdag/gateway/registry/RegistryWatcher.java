package io.qdag.gateway.registry;

import io.qdag.core.durable.Registry;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reloads an engine's graphs when the shared registry has a new release. While it is away, the last set stays. */
public final class RegistryWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RegistryWatcher.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Registry registry;
    private final GraphWatcher graphs;
    private final Thread poller =
            Thread.ofPlatform().name("qdag-registry").daemon().unstarted(this::pollForever);

    // Unknown at first: there may have been a release since the engine read the registry.
    private int loaded = -1;
    private boolean failing;

    public RegistryWatcher(Registry registry, GraphWatcher graphs) {
        this.registry = registry;
        this.graphs = graphs;
    }

    public void start() {
        poller.start();
    }

    @Override
    public void close() {
        poller.interrupt();
    }

    void poll() {
        try {
            int current = registry.current().number();
            if (current != loaded) {
                graphs.reload();
                loaded = current;
            }
            failing = false;
        } catch (RuntimeException failure) {
            if (!failing) {
                LOG.warn("The registry cannot be read, so the last set stays. {}", failure.getMessage());
            }
            failing = true;
        }
    }

    private void pollForever() {
        try {
            while (true) {
                Thread.sleep(INTERVAL);
                poll();
            }
        } catch (InterruptedException _) {
            // Closed.
        }
    }
}
