package io.qdag.core.yaml;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Checks YAML against a {@link Shape}. Messages point at a value and never repeat it: it may be a secret. */
final class ShapeChecker {
    private static final Pattern COUNT = Pattern.compile("[1-9][0-9]{0,9}");

    private final Problems problems;

    ShapeChecker(Problems problems) {
        this.problems = problems;
    }

    /**
     * Checks one value.
     *
     * @param label where to point when something is missing from it: its key, if it has one
     */
    YamlSetting check(Yaml yaml, Yaml label, Shape shape, String name) {
        YamlSetting setting = switch (shape) {
            case Shape.Plain plain -> plain(yaml, plain);
            case Shape.Choice choice ->
                choice.words().stream()
                        .filter(word -> yaml instanceof Yaml.Scalar scalar && word.equalsIgnoreCase(scalar.text()))
                        .map(word -> YamlSetting.of(yaml, problems, word))
                        .findFirst()
                        .orElse(null);
            case Shape.ListOf list ->
                yaml instanceof Yaml.Sequence sequence
                        ? YamlSetting.ofList(
                                yaml,
                                problems,
                                sequence.items().stream()
                                        .map(item -> check(item, item, list.item(), "An item of " + lowered(name)))
                                        .toList())
                        : null;
            case Shape.MapOf map -> yaml instanceof Yaml.Mapping mapping ? map(mapping, map.value()) : null;
            case Shape.Mapping fixed ->
                yaml instanceof Yaml.Mapping mapping ? fields(mapping, label, fixed.fields(), name) : null;
            case Shape.Either either ->
                check(yaml, label, yaml instanceof Yaml.Scalar ? either.scalar() : either.structure(), name);
        };
        if (setting != null) {
            return setting;
        }
        boolean blank = yaml instanceof Yaml.Scalar scalar && scalar.isBlank();
        problems.error(
                ErrorCode.INVALID_FIELD,
                (blank ? label : yaml).span(),
                name + (blank ? " is empty, but" : "") + " must be " + describe(shape) + ".",
                shape == Shape.Plain.TEXT && !(yaml instanceof Yaml.Scalar)
                        ? "Quote text that starts with '[' or '{', or that holds ': '."
                        : null);
        return YamlSetting.absent(yaml, problems, true);
    }

    private @Nullable YamlSetting plain(Yaml yaml, Shape.Plain shape) {
        String text = yaml instanceof Yaml.Scalar scalar && !scalar.isNull() ? scalar.text() : null;
        Optional<?> value = switch (shape) {
            case TEXT -> Optional.ofNullable(text);
            case FLAG ->
                Optional.ofNullable(text)
                        .filter(word -> word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false"))
                        .map(Boolean::valueOf);
            case COUNT ->
                Optional.ofNullable(text)
                        .filter(COUNT.asMatchPredicate())
                        .map(Long::valueOf)
                        .filter(count -> count < Integer.MAX_VALUE);
            case NUMBER -> Optional.of(Scalars.toJson(yaml, problems)).filter(JsonNode::isNumber);
            case DURATION -> Optional.ofNullable(text).flatMap(Quantities::duration);
            case SIZE -> Optional.ofNullable(text).flatMap(Quantities::size);
            case ANY -> Optional.of(Scalars.toJson(yaml, problems));
            case EXPRESSION, SCHEMA ->
                yaml instanceof Yaml.Scalar scalar && scalar.isBlank() ? Optional.empty() : Optional.of(yaml);
        };
        return value.map(read -> YamlSetting.of(yaml, problems, read)).orElse(null);
    }

    private YamlSetting map(Yaml.Mapping mapping, Shape shape) {
        var entries = new LinkedHashMap<String, YamlSetting>();
        mapping.entries()
                .forEach((key, entry) -> entries.put(key, check(entry.value(), entry.key(), shape, "'" + key + "'")));
        return YamlSetting.ofMapping(mapping, problems, entries);
    }

    private YamlSetting fields(Yaml.Mapping mapping, Yaml label, List<Field> fields, String name) {
        var entries = new LinkedHashMap<String, YamlSetting>();
        mapping.entries().forEach((key, entry) -> {
            Optional<Field> known = named(fields, key);
            if (known.isEmpty()) {
                List<String> names = fields.stream()
                        .flatMap(field -> Stream.concat(Stream.of(field.name()), Stream.ofNullable(field.alias())))
                        .toList();
                problems.error(
                        ErrorCode.UNKNOWN_FIELD,
                        entry.key().span(),
                        name + " has no field '" + key + "'.",
                        Suggestions.hint(key, names));
                // One slip is one problem: the field that was meant is not also reported as missing.
                Suggestions.nearest(key, names)
                        .flatMap(meant -> named(fields, meant))
                        .filter(meant -> !isWritten(meant, mapping))
                        .ifPresent(meant -> entries.put(meant.name(), YamlSetting.absent(entry.key(), problems, true)));
            } else if (entries.containsKey(known.get().name())) {
                problems.error(
                        ErrorCode.DUPLICATE,
                        entry.key().span(),
                        "'" + known.get().name() + "' and '" + known.get().alias() + "' mean the same.",
                        "Keep one of them.");
            } else if (!isLeftOut(known.get(), entry.value())) {
                entries.put(
                        known.get().name(),
                        check(entry.value(), entry.key(), known.get().shape(), "'" + key + "'"));
            }
        });
        for (Field field : fields) {
            if (field.required() && !entries.containsKey(field.name())) {
                problems.error(
                        ErrorCode.MISSING_FIELD,
                        label.span(),
                        name + " needs the field '" + field.name() + "'.",
                        field.description());
                entries.put(field.name(), YamlSetting.absent(label, problems, true));
            }
        }
        return YamlSetting.ofMapping(mapping, problems, entries);
    }

    private static Optional<Field> named(List<Field> fields, String key) {
        return fields.stream()
                .filter(field -> key.equals(field.name()) || key.equals(field.alias()))
                .findFirst();
    }

    private static boolean isWritten(Field field, Yaml.Mapping mapping) {
        return mapping.entries().containsKey(field.name()) || mapping.entries().containsKey(field.alias());
    }

    /** An optional field with no value is absent, except an expression: a filter left empty must not just vanish. */
    private static boolean isLeftOut(Field field, Yaml value) {
        return !field.required()
                && value instanceof Yaml.Scalar scalar
                && scalar.isNull()
                && field.shape() != Shape.Plain.EXPRESSION
                && field.shape() != Shape.Plain.ANY;
    }

    private static String lowered(String name) {
        return Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }

    private static String describe(Shape shape) {
        return switch (shape) {
            case Shape.Plain.TEXT -> "text";
            case Shape.Plain.FLAG -> "true or false";
            case Shape.Plain.COUNT -> "a whole number from 1 to " + (Integer.MAX_VALUE - 1);
            case Shape.Plain.NUMBER -> "a number";
            case Shape.Plain.DURATION -> "a duration with its unit, such as 250ms, 2s, 5m, 1h or 7d";
            case Shape.Plain.SIZE -> "a size, such as 512KB or 1MB";
            case Shape.Plain.EXPRESSION -> "an expression";
            case Shape.Plain.SCHEMA -> "a JSON Schema";
            case Shape.Plain.ANY -> "a value";
            case Shape.Choice choice -> "one of " + String.join(", ", choice.words());
            case Shape.ListOf _ -> "a list";
            case Shape.MapOf _ -> "a mapping";
            case Shape.Mapping mapping ->
                "a mapping with the fields "
                        + mapping.fields().stream().map(Field::name).collect(Collectors.joining(", "));
            case Shape.Either either -> describe(either.scalar()) + " or " + describe(either.structure());
        };
    }
}
