package io.qdag.analysis.drawing;

/** The colours of a role, the same in every format. */
record Palette(String fill, String stroke) {
    static Palette of(Diagram.Role role) {
        return switch (role) {
            case SOURCE -> new Palette("#eaf2ff", "#3b74d1");
            case COMPUTE -> new Palette("#f4f6f9", "#667489");
            case BRANCH -> new Palette("#fff5df", "#c4820e");
            case CALL, FAN_OUT -> new Palette("#f3edff", "#7c55cf");
        };
    }
}
