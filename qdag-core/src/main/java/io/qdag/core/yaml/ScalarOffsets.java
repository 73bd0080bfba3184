package io.qdag.core.yaml;

/**
 * Finds where a character of a scalar's value stands in the file, past indentation, folding and escapes, by walking
 * both texts together.
 */
final class ScalarOffsets {
    private ScalarOffsets() {}

    static int inFile(Yaml.Scalar scalar, int index) {
        String raw = scalar.file().text();
        String value = scalar.text();
        int at = contentStart(scalar);
        int wanted = Math.min(index, value.stripTrailing().length());
        int position = 0;
        while (at < scalar.end() && position < value.length()) {
            char written = raw.charAt(at);
            boolean escape = scalar.style() == Yaml.Style.DOUBLE_QUOTED && written == '\\';
            if (escape && (raw.charAt(at + 1) == '\n' || raw.charAt(at + 1) == '\r')) {
                at += 2;
            } else if (Character.isWhitespace(written) && written != value.charAt(position) && position < wanted + 1) {
                at++;
            } else if (position >= wanted) {
                break;
            } else if (escape
                    && (!Character.isWhitespace(value.charAt(position)) || "ntr ".indexOf(raw.charAt(at + 1)) >= 0)) {
                position += raw.charAt(at + 1) == 'U' ? Character.charCount(value.codePointAt(position)) : 1;
                at += escapeLength(raw.charAt(at + 1));
            } else {
                if (written == value.charAt(position)) {
                    at += scalar.style() == Yaml.Style.SINGLE_QUOTED && written == '\'' ? 2 : 1;
                }
                position++;
            }
        }
        return Math.min(at, scalar.end());
    }

    /** Past any anchor, tag, opening quote or block header. */
    private static int contentStart(Yaml.Scalar scalar) {
        String raw = scalar.file().text();
        return switch (scalar.style()) {
            case BLOCK -> raw.indexOf('\n', scalar.start()) < 0 ? scalar.end() : raw.indexOf('\n', scalar.start()) + 1;
            case SINGLE_QUOTED -> raw.indexOf('\'', scalar.start()) + 1;
            case DOUBLE_QUOTED -> raw.indexOf('"', scalar.start()) + 1;
            case PLAIN, TEXT -> scalar.start();
        };
    }

    private static int escapeLength(char kind) {
        return switch (kind) {
            case 'x' -> 4;
            case 'u' -> 6;
            case 'U' -> 10;
            default -> 2;
        };
    }
}
