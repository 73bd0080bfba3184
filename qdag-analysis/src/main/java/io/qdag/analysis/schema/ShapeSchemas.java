package io.qdag.analysis.schema;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a {@link Shape} into JSON Schema. */
final class ShapeSchemas {
    private static final String DURATION = "^(\\s*\\d+(\\.\\d+)?\\s*(ms|s|min|m|h|d))+$";
    private static final String SIZE = "^\\d+(\\.\\d+)?\\s*([KMGkmg][Ii]?)?[Bb]?$";

    private final boolean readsEnvironment;

    /** @param readsEnvironment whether {@code ${NAME}} may stand for any scalar */
    ShapeSchemas(boolean readsEnvironment) {
        this.readsEnvironment = readsEnvironment;
    }

    ObjectNode of(Shape shape) {
        return switch (shape) {
            case Shape.Plain.TEXT -> types("string", "number", "boolean");
            case Shape.Plain.FLAG -> scalar(types("boolean"), inAnyCase(List.of("true", "false")));
            case Shape.Plain.COUNT -> scalar(types("integer").put("minimum", 1), "^[1-9][0-9]*$");
            case Shape.Plain.NUMBER -> types("number");
            case Shape.Plain.DURATION -> scalar(types("string").put("pattern", DURATION), null);
            case Shape.Plain.SIZE -> scalar(types("integer").put("minimum", 1), SIZE);
            case Shape.Plain.SCHEMA -> types("object", "boolean");
            case Shape.Plain.EXPRESSION, Shape.Plain.ANY -> Json.object();
            // The list is what an editor offers; the pattern lets the other spellings pass.
            case Shape.Choice choice ->
                scalar(Json.object().set("enum", Json.of(choice.words())), inAnyCase(choice.words()));
            case Shape.ListOf list -> types("array").set("items", of(list.item()));
            case Shape.MapOf map -> types("object").set("additionalProperties", of(map.value()));
            case Shape.Mapping mapping -> mapping(mapping.fields());
            case Shape.Either either -> anyOf(List.of(of(either.scalar()), of(either.structure())));
        };
    }

    /** A pattern for some words. JSON Schema's patterns have no flags, so each letter is given in both cases. */
    static String inAnyCase(List<String> words) {
        return words.stream()
                .map(word -> word.chars()
                        .mapToObj(letter -> "[" + Character.toString(Character.toUpperCase(letter))
                                + Character.toString(Character.toLowerCase(letter)) + "]")
                        .collect(Collectors.joining()))
                .collect(Collectors.joining("|", "^(", ")$"));
    }

    private ObjectNode mapping(List<Field> fields) {
        ObjectNode schema = types("object").put("additionalProperties", false);
        ObjectNode properties = schema.putObject("properties");
        for (Field field : fields) {
            ObjectNode property = (field.required() ? of(field.shape()) : orNull(of(field.shape())))
                    .put("description", field.description());
            properties.set(field.name(), property);
            if (field.alias() != null) {
                properties.set(field.alias(), property);
            }
            if (field.required() && field.alias() == null) {
                schema.withArray("required").add(field.name());
            } else if (field.required()) {
                ArrayNode spellings = schema.withArray("allOf").addObject().putArray("oneOf");
                Stream.of(field.name(), field.alias())
                        .forEach(name ->
                                spellings.addObject().putArray("required").add(name));
            }
        }
        return schema;
    }

    /** An optional field may be left without a value. */
    private static ObjectNode orNull(ObjectNode schema) {
        if (schema.has("anyOf")) {
            schema.withArray("anyOf").add(types("null"));
        } else if (schema.has("type")) {
            schema.withArray("type").add("null");
        }
        return schema;
    }

    private ObjectNode scalar(ObjectNode usual, @Nullable String asText) {
        var forms = new ArrayList<>(List.of(usual));
        if (asText != null) {
            forms.add(types("string").put("pattern", asText));
        }
        if (readsEnvironment) {
            forms.add(types("string").put("pattern", "\\$\\{"));
        }
        return forms.size() == 1 ? usual : anyOf(forms);
    }

    private static ObjectNode anyOf(List<ObjectNode> forms) {
        return Json.object().set("anyOf", Json.array().addAll(forms));
    }

    private static ObjectNode types(String... names) {
        return Json.object().set("type", Json.of(List.of(names)));
    }
}
