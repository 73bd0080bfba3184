package io.qdag.jq.value;

import java.util.HexFormat;
import tools.jackson.databind.JsonNode;

/** Strings as jq sees them: sequences of code points. */
public final class Texts {
    private static final int REPLACEMENT = 0xFFFD;

    private Texts() {}

    public static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Code point order, which differs from {@link String#compareTo} where surrogates meet U+E000 and above. */
    public static int compare(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            char a = left.charAt(i);
            char b = right.charAt(i);
            if (a != b) {
                return Character.isSurrogate(a) == Character.isSurrogate(b) ? a - b : Character.isSurrogate(a) ? 1 : -1;
            }
        }
        return left.length() - right.length();
    }

    /** Replaces each surrogate that lacks its other half. */
    public static String wellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                int[] points = text.codePoints().map(Texts::validOrReplacement).toArray();
                return new String(points, 0, points.length);
            }
        }
        return text;
    }

    public static int validOrReplacement(int point) {
        boolean surrogate = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
        return surrogate || !Character.isValidCodePoint(point) ? REPLACEMENT : point;
    }

    /** The character meant by the JSON escape whose backslash is just before {@code at}; negative if it is none. */
    public static int unescape(String text, int at) {
        if (text.charAt(at) != 'u') {
            int known = "\"\\/bfnrt".indexOf(text.charAt(at));
            return known < 0 ? -1 : "\"\\/\b\f\n\r\t".charAt(known);
        }
        for (int i = at + 1; i <= at + 4; i++) {
            if (i >= text.length() || !HexFormat.isHexDigit(text.charAt(i))) {
                return -1;
            }
        }
        return HexFormat.fromHexDigits(text, at + 1, at + 5);
    }

    /** Like {@link String#indexOf(String, int)}, whose worst case is quadratic, but it answers to the deadline. */
    public static int find(String text, String part, int from, Meter meter) {
        if (part.length() <= Long.SIZE) {
            int found = text.indexOf(part, from);
            meter.tick(1 + ((found < 0 ? text.length() : found) - from) / Long.SIZE);
            return found;
        }
        for (int at = text.indexOf(part.charAt(0), from); at >= 0; at = text.indexOf(part.charAt(0), at + 1)) {
            meter.read(part);
            if (text.startsWith(part, at)) {
                return at;
            }
        }
        meter.read(text);
        return -1;
    }

    public static JsonNode split(String text, String separator, Meter meter) {
        try (var pieces = new ArrayBuilder(meter)) {
            int from = 0;
            while (!text.isEmpty() && from < text.length() + Math.min(1, separator.length())) {
                int to = separator.isEmpty() ? text.offsetByCodePoints(from, 1) : find(text, separator, from, meter);
                to = to < 0 ? text.length() : to;
                pieces.accept(meter.text(text.substring(from, to)));
                from = to + separator.length();
            }
            return pieces.build();
        }
    }
}
