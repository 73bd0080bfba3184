package io.qdag.jq;

import org.jspecify.annotations.Nullable;

/** A mistake in a program's text, between two character offsets. */
public record JqProblem(
        int start, int end, String message, @Nullable String hint) {}
