package io.qdag.api.definition;

import java.util.List;

/** The form that a setting must have. */
public sealed interface Shape {
    /** Shapes without parts. */
    enum Plain implements Shape {
        /** Any scalar but null, as it was typed: {@code 007} stays "007". */
        TEXT,
        FLAG,
        /** A whole number from 1 up. */
        COUNT,
        NUMBER,
        /** Such as {@code 100ms}, {@code 2s} or {@code 1h30m}. */
        DURATION,
        /** Bytes, such as {@code 512KB} or {@code 1MB}. */
        SIZE,
        /** jq, or YAML structure that stands for it. */
        EXPRESSION,
        /** A JSON Schema. */
        SCHEMA,
        ANY
    }

    /** One of some words, in any case. */
    record Choice(List<String> words) implements Shape {}

    record ListOf(Shape item) implements Shape {}

    /** A mapping whose keys the author chooses. */
    record MapOf(Shape value) implements Shape {}

    /** A mapping with these keys and no others. */
    record Mapping(List<Field> fields) implements Shape {}

    /** A scalar of one shape, or else a list or mapping of another. */
    record Either(Shape scalar, Shape structure) implements Shape {}

    static Shape choice(String... words) {
        return new Choice(List.of(words));
    }

    static Shape mapping(Field... fields) {
        return new Mapping(List.of(fields));
    }

    /** A list, whose brackets may be left out around a single item. */
    static Shape oneOrMore(Shape item) {
        return new Either(item, new ListOf(item));
    }
}
