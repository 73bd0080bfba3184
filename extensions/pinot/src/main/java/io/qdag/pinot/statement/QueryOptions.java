package io.qdag.pinot.statement;

import io.qdag.api.definition.Setting;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Pinot's query options. They travel as {@code key=value;key=value}, a form with no way to escape. */
public final class QueryOptions {
    public static final String TIMEOUT = "timeoutMs";

    private static final Pattern KEY = Pattern.compile("[A-Za-z][\\w.]*");
    private static final Pattern VALUE = Pattern.compile("[^;=\\p{Cntrl}]+");
    private static final Pattern MILLISECONDS = Pattern.compile("[1-9]\\d{0,14}");

    private QueryOptions() {}

    /** The options of a node or source, with any that cannot be sent reported. */
    public static Map<String, String> read(Setting options) {
        options.entries()
                .forEach((key, value) -> problem(key, value.text()).ifPresent(text -> value.reject(text, null)));
        return options.textsByKey();
    }

    static Optional<String> problem(String key, String value) {
        if (!KEY.matcher(key).matches()) {
            return Optional.of("An option's name is made of letters, digits, '_' and '.'.");
        }
        if (value.isBlank() || !VALUE.matcher(value).matches()) {
            return Optional.of("The option '" + key + "' needs a value without ';', '=' or a line break.");
        }
        if (key.equalsIgnoreCase(TIMEOUT) && !MILLISECONDS.matcher(value).matches()) {
            return Optional.of("The option '" + key + "' is a whole number of milliseconds, from 1 up.");
        }
        return Optional.empty();
    }
}
