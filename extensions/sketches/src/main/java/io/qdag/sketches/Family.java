package io.qdag.sketches;

import org.jspecify.annotations.Nullable;

/** The kinds of sketch, and how the third byte of an image names each. */
enum Family {
    THETA("a Theta sketch"),
    TUPLE("a Tuple sketch"),
    HLL("an HLL sketch"),
    CPC("a CPC sketch");

    private final String description;

    Family(String description) {
        this.description = description;
    }

    static @Nullable Family withId(byte id) {
        return switch (id) {
            // Alpha, QuickSelect and compact.
            case 1, 2, 3 -> THETA;
            case 7 -> HLL;
            case 9 -> TUPLE;
            case 16 -> CPC;
            default -> null;
        };
    }

    String description() {
        return description;
    }
}
