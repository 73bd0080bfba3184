package io.qdag.core.config;

import java.util.Map;
import java.util.Set;

/**
 * A project's settings.
 *
 * @param sources by name
 * @param faultySources names of sources that did not load, which graphs are not also blamed for using
 */
public record Configuration(Map<String, ConfiguredSource> sources, Set<String> faultySources, Limits limits)
        implements AutoCloseable {
    @Override
    public void close() {
        sources.values().forEach(configured -> configured.source().close());
    }
}
