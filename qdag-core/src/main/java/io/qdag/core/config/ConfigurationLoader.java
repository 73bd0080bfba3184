package io.qdag.core.config;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.source.Source;
import io.qdag.api.source.SourceType;
import io.qdag.core.yaml.Problems;
import io.qdag.core.yaml.SourceFile;
import io.qdag.core.yaml.Typed;
import io.qdag.core.yaml.Yaml;
import io.qdag.core.yaml.YamlSetting;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads {@code qdag.yaml}. */
public final class ConfigurationLoader {
    /** The fields that every source has. */
    public static final List<Field> SOURCE_FIELDS = List.of(
            Field.required("type", Shape.Plain.TEXT, "The kind of source."),
            Field.optional("concurrency", Shape.Plain.COUNT, "The most calls in flight to this source."),
            Field.optional(
                    "queue", Shape.Plain.COUNT, "The most calls that may wait for their turn; one more is refused."));

    /** The file's fields. Each source is checked apart, against its own type's. */
    public static final List<Field> FIELDS = List.of(
            Field.optional(
                    "sources",
                    new Shape.MapOf(Shape.Plain.EXPRESSION),
                    "The stores and services that graphs may use, by name."),
            Field.optional("limits", Limits.SHAPE, "What runs may use."),
            Field.optional("caches", new Shape.ListOf(CachePolicy.SHAPE), "How long sources' replies are kept."),
            Field.optional("redis", Shape.Plain.TEXT, "The address of a cache that processes share."),
            Field.optional(
                    "store",
                    Shape.Plain.TEXT,
                    "The JDBC address of the database for durable runs; by default SQLite in .qdag/."),
            Field.optional("server", ServerFields.SHAPE, "The gateway's settings."),
            Field.optional(
                    "privacy",
                    Shape.mapping(
                            Field.required("secret", Shape.Plain.TEXT, "What PRIVATE nodes derive their noise from.")),
                    "Settings of private counts."));

    private static final Set<String> ALWAYS_NEEDED = Set.of("limits", "caches");

    private final Map<String, SourceType> types;
    private final Map<String, String> variables;
    private final BiFunction<String, String, Optional<Source<?>>> replacements;
    private final Problems problems;
    private final Map<String, ConfiguredSource> sources = new LinkedHashMap<>();
    private final Map<String, Problems> unusableSources = new HashMap<>();

    /**
     * Prepares to read one file.
     *
     * @param replacements from a declared source's name and type, what to use in its place, if anything
     */
    public ConfigurationLoader(
            Map<String, SourceType> types,
            Map<String, String> variables,
            BiFunction<String, String, Optional<Source<?>>> replacements,
            Problems problems) {
        this.types = types;
        this.variables = variables;
        this.replacements = replacements;
        this.problems = problems;
    }

    /**
     * Reads the settings, if there are any.
     *
     * @param folder what the file's relative paths are relative to
     * @param given sources made in code; they replace the file's sources of the same names
     */
    public Configuration load(@Nullable Yaml written, Path folder, Map<String, Source<?>> given, boolean offline) {
        given.forEach((name, source) -> sources.put(name, ConfiguredSource.ofCode(name, source)));
        Yaml rest = written == null || (written instanceof Yaml.Scalar scalar && scalar.isNull())
                ? new Yaml.Mapping(new SourceFile("qdag.yaml", ""), 0, 0, new LinkedHashMap<>())
                : written;
        var unusableSections = new HashMap<String, Problems>();
        if (rest instanceof Yaml.Mapping mapping) {
            var sections = new LinkedHashMap<String, Yaml.Entry>();
            mapping.entries().forEach((name, entry) -> {
                if (name.equals("sources") && entry.value() instanceof Yaml.Mapping declared) {
                    declared.entries().values().stream()
                            .filter(source -> !given.containsKey(source.key().text()))
                            .forEach(source -> configure(source, folder));
                    return;
                }
                var unset = new Problems();
                Yaml value = new Environment(variables, unset).expand(entry.value());
                if (unset.count() == 0) {
                    sections.put(name, new Yaml.Entry(entry.key(), value));
                } else if (ALWAYS_NEEDED.contains(name)
                        || FIELDS.stream().noneMatch(field -> field.name().equals(name))) {
                    problems.addAll(unset);
                } else {
                    unusableSections.put(name, unset);
                }
            });
            rest = new Yaml.Mapping(mapping.file(), mapping.start(), mapping.end(), sections);
        }
        return new Configuration(
                sources,
                unusableSources,
                YamlSetting.read(rest, new Shape.Mapping(FIELDS), "The configuration", problems),
                unusableSections,
                folder,
                offline);
    }

    private void configure(Yaml.Entry written, Path folder) {
        String name = written.key().text();
        var unset = new Problems();
        var entry = new Yaml.Entry(written.key(), new Environment(variables, unset).expand(written.value()));
        String typeName =
                entry.value() instanceof Yaml.Mapping mapping && mapping.get("type") instanceof Yaml.Scalar type
                        ? type.text().toLowerCase(Locale.ROOT)
                        : "";
        Optional<Source<?>> replacement = replacements.apply(name, typeName);
        if (replacement.isPresent()) {
            sources.put(name, ConfiguredSource.ofCode(name, replacement.get()));
            return;
        }
        int earlier = problems.count();
        Optional<SourceType> type =
                unset.count() == 0 ? Typed.typeOf(entry, types, "source", problems) : Optional.empty();
        if (type.isPresent()) {
            YamlSetting settings = Typed.read(
                    entry, SOURCE_FIELDS, type.get().fields(), "A " + type.get().name() + " source", problems);
            if (problems.count() == earlier) {
                sources.put(
                        name,
                        ConfiguredSource.of(name, type.get().configure(name, settings, folder), settings, folder));
                return;
            }
        }
        unusableSources.put(name, unset);
    }
}
