package io.qdag.api.value;

/** A named, typed column of a {@link Table}. */
public record Column(String name, ColumnType type) {}
