package io.qdag.core.config;

import io.qdag.api.error.ErrorCode;
import io.qdag.core.yaml.Problems;
import io.qdag.core.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in {@code ${NAME}} and {@code ${NAME:-default}}. It works on parsed values, so a secret cannot add structure.
 */
final class Environment {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)(?::-([^}]*))?}");

    private final Map<String, String> variables;
    private final Problems problems;

    Environment(Map<String, String> variables, Problems problems) {
        this.variables = variables;
        this.problems = problems;
    }

    Yaml expand(Yaml yaml) {
        return switch (yaml) {
            case Yaml.Scalar scalar -> scalar.text().contains("${") ? expandText(scalar) : scalar;
            case Yaml.Sequence sequence ->
                new Yaml.Sequence(
                        yaml.file(),
                        yaml.start(),
                        yaml.end(),
                        sequence.items().stream().map(this::expand).toList());
            case Yaml.Mapping mapping -> {
                var entries = new LinkedHashMap<String, Yaml.Entry>();
                mapping.entries()
                        .forEach((key, entry) -> entries.put(key, new Yaml.Entry(entry.key(), expand(entry.value()))));
                yield new Yaml.Mapping(yaml.file(), yaml.start(), yaml.end(), entries);
            }
        };
    }

    private Yaml expandText(Yaml.Scalar scalar) {
        String text = VARIABLE.matcher(scalar.text()).replaceAll(use -> {
            String value = variables.get(use.group(1));
            if (use.group(2) != null && (value == null || value.isEmpty())) {
                value = use.group(2);
            }
            if (value == null) {
                problems.error(
                        ErrorCode.UNKNOWN_VARIABLE,
                        scalar.span(use.start(), use.end()),
                        "The environment variable " + use.group(1) + " is not set.",
                        "Set it, or give a default: ${" + use.group(1) + ":-default}");
            }
            return Matcher.quoteReplacement(Objects.requireNonNullElse(value, ""));
        });
        return new Yaml.Scalar(scalar.file(), scalar.start(), scalar.end(), text, Yaml.Style.TEXT);
    }
}
