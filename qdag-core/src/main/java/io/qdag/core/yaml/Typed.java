package io.qdag.core.yaml;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a mapping whose {@code type} decides its other fields, as nodes and sources are. */
public final class Typed {
    private Typed() {}

    /**
     * The type that an entry names, in any case; or nothing, with the problem reported.
     *
     * @param noun "node" or "source"
     */
    public static <T> Optional<T> typeOf(Yaml.Entry entry, Map<String, T> types, String noun, Problems problems) {
        if (!(entry.value() instanceof Yaml.Mapping mapping
                && mapping.get("type") instanceof Yaml.Scalar type
                && !type.isNull())) {
            problems.error(
                    ErrorCode.MISSING_FIELD,
                    entry.key().span(),
                    "A " + noun + " is a mapping with the field 'type'.",
                    "Types: " + String.join(", ", types.keySet()) + ".");
            return Optional.empty();
        }
        Optional<T> found = types.entrySet().stream()
                .filter(known -> known.getKey().equalsIgnoreCase(type.text()))
                .map(Map.Entry::getValue)
                .findFirst();
        if (found.isEmpty()) {
            problems.error(
                    ErrorCode.UNKNOWN_TYPE,
                    type.span(),
                    "There is no " + noun + " type '" + type.text() + "'.",
                    Suggestions.hint(type.text(), types.keySet()));
        }
        return found;
    }

    /** Checks an entry's value against the fields that all types share and its own type's. */
    public static YamlSetting read(
            Yaml.Entry entry, List<Field> shared, List<Field> own, String description, Problems problems) {
        var shape =
                new Shape.Mapping(Stream.concat(shared.stream(), own.stream()).toList());
        return new ShapeChecker(problems).check(entry.value(), entry.key(), shape, description);
    }
}
