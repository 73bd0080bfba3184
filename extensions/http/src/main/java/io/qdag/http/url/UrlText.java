package io.qdag.http.url;

import io.qdag.api.value.Json;
import java.math.BigDecimal;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Scalars as they stand in a URL. A value that will not do is an {@link IllegalArgumentException}. */
public final class UrlText {
    /** Beyond this, writing out the zeros of a number such as 1e999999999 would cost far more than the number. */
    private static final int MOST_ZEROS = 400;

    private UrlText() {}

    /** The text of a string, boolean or number. A number has no exponent, and a computed 2.0 is 2. */
    public static String plain(JsonNode scalar) {
        if (!scalar.isFloatingPointNumber()) {
            return scalar.asString();
        }
        if (!scalar.isBigDecimal() && !Double.isFinite(scalar.doubleValue())) {
            throw new IllegalArgumentException("NaN and infinity cannot be sent.");
        }
        BigDecimal number = scalar.isBigDecimal()
                ? scalar.decimalValue()
                : BigDecimal.valueOf(scalar.doubleValue()).stripTrailingZeros();
        return Math.abs((long) number.scale()) > MOST_ZEROS ? number.toString() : number.toPlainString();
    }

    /** Percent-encodes all but letters, digits and {@code - . _}. */
    public static String encode(String text) {
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw new IllegalArgumentException("Text with half of a surrogate pair cannot be sent in a URL.");
        }
        // The encoder is made for forms. Only there is a plus a space.
        return URLEncoder.encode(text, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A");
    }

    /** The texts of a scalar, or of an array of them without its nulls. */
    static List<String> items(JsonNode value, String place) {
        var texts = new ArrayList<String>();
        for (JsonNode item : value.isArray() ? value : List.of(value)) {
            if (item.isContainer()) {
                throw new IllegalArgumentException(place + " takes text, a number, a boolean or an array of those, not "
                        + (value.isArray() ? "an array that holds " : "") + Json.kind(item) + ".");
            }
            if (!item.isNull()) {
                texts.add(plain(item));
            }
        }
        return texts;
    }
}
