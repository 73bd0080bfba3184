package io.qdag.api.source;

import tools.jackson.databind.JsonNode;

/** One bound request to a source: plain data. */
public interface Request {
    /** Everything that the reply depends on, as it appears in traces and cache keys. */
    JsonNode describe();

    /** Whether sending it twice does no harm. If not, it is never retried, cached or shared. */
    boolean isRepeatable();
}
