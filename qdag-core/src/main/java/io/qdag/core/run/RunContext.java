package io.qdag.core.run;

import io.qdag.core.config.Configuration;
import java.time.Instant;
import tools.jackson.databind.JsonNode;

/** What all the nodes of one run share, in callees too. */
record RunContext(Configuration configuration, JsonNode principal, Instant now, RunMemory memory) {}
