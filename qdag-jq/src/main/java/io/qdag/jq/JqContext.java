package io.qdag.jq;

import io.qdag.api.value.Budget;
import java.time.Instant;

/** What an evaluation may spend, and what {@code now} gives. */
public record JqContext(Budget budget, Instant now) {}
