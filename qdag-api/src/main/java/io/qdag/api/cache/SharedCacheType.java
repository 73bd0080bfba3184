package io.qdag.api.cache;

import io.qdag.api.definition.Setting;

/** A kind of {@link SharedCache}, found by {@code ServiceLoader}. */
public interface SharedCacheType {
    /** The setting in {@code qdag.yaml} that asks for it, such as {@code redis}. */
    String name();

    /** Reads the setting and reports its problems. It connects to nothing yet. */
    SharedCache configure(Setting setting);
}
