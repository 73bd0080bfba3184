package io.qdag.core.schema;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the schemas inside a schema. */
final class Subschemas {
    static final List<String> SINGLE = List.of(
            "items",
            "contains",
            "additionalProperties",
            "propertyNames",
            "unevaluatedItems",
            "unevaluatedProperties",
            "not",
            "if",
            "then",
            "else");
    static final List<String> LISTS = List.of("allOf", "anyOf", "oneOf", "prefixItems");
    static final List<String> MAPS =
            List.of("properties", "patternProperties", "dependentSchemas", "$defs", "definitions");
    private static final List<String> SEVERAL =
            Stream.concat(LISTS.stream(), MAPS.stream()).toList();

    private Subschemas() {}

    /** What a local {@code $ref} points at; a missing node if nothing, or if it points outside. */
    static JsonNode referenced(JsonNode root, String reference) {
        return reference.equals("#") || reference.startsWith("#/")
                ? root.at(reference.substring(1))
                : MissingNode.getInstance();
    }

    static void forEach(JsonNode schema, Consumer<ObjectNode> action) {
        if (schema instanceof ObjectNode object) {
            action.accept(object);
            SINGLE.forEach(keyword -> forEach(object.path(keyword), action));
            SEVERAL.forEach(keyword -> object.path(keyword).forEach(member -> forEach(member, action)));
        }
    }

    /** The schemas that a value must meet as well, because it must meet this one. */
    static List<JsonNode> certain(JsonNode root, JsonNode schema) {
        var found = new ArrayList<JsonNode>();
        schema.path("allOf").forEach(found::add);
        if (schema.has("$ref")) {
            found.add(referenced(root, schema.path("$ref").asString()));
        }
        return found;
    }

    /** The schemas that may describe the same value as this one. */
    static List<JsonNode> possible(JsonNode root, JsonNode schema) {
        List<JsonNode> found = certain(root, schema);
        Stream.of("anyOf", "oneOf", "dependentSchemas")
                .forEach(keyword -> schema.path(keyword).forEach(found::add));
        Stream.of("then", "else").filter(schema::has).map(schema::path).forEach(found::add);
        return found;
    }

    /** Some schemas and all that a step leads to from them, again and again. */
    static List<JsonNode> closure(Collection<JsonNode> schemas, Function<JsonNode, List<JsonNode>> step) {
        Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        var found = new ArrayList<JsonNode>();
        var waiting = new ArrayDeque<>(schemas);
        while (!waiting.isEmpty()) {
            JsonNode schema = waiting.remove();
            if (seen.add(schema)) {
                found.add(schema);
                waiting.addAll(step.apply(schema));
            }
        }
        return found;
    }

    /** Whether validating could follow references for ever. */
    @SuppressWarnings("ReferenceEquality") // Equal schemas in two places are two schemas.
    static boolean hasEndlessReference(JsonNode root) {
        Function<JsonNode, List<JsonNode>> sameValue = schema -> {
            List<JsonNode> found = possible(root, schema);
            Stream.of("not", "if").filter(schema::has).map(schema::path).forEach(found::add);
            return found;
        };
        var references = new ArrayList<JsonNode>();
        forEach(root, schema -> {
            if (schema.has("$ref")) {
                references.add(schema);
            }
        });
        return references.stream()
                .anyMatch(schema ->
                        closure(sameValue.apply(schema), sameValue).stream().anyMatch(reached -> reached == schema));
    }
}
