package io.qdag.api.definition;

import org.jspecify.annotations.Nullable;

/**
 * One key of a mapping.
 *
 * @param alias another spelling of the key; settings are always read by {@code name}
 */
public record Field(
        String name,
        Shape shape,
        boolean required,
        String description,
        @Nullable String alias) {
    public static Field required(String name, Shape shape, String description) {
        return new Field(name, shape, true, description, null);
    }

    public static Field optional(String name, Shape shape, String description) {
        return new Field(name, shape, false, description, null);
    }

    public Field alsoSpelt(String alias) {
        return new Field(name, shape, required, description, alias);
    }
}
