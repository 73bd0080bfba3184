package io.qdag.core.config;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.source.Source;
import io.qdag.api.source.SourceType;
import io.qdag.core.yaml.Problems;
import io.qdag.core.yaml.Typed;
import io.qdag.core.yaml.Yaml;
import io.qdag.core.yaml.YamlSetting;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code qdag.yaml}. */
public final class ConfigurationLoader {
    /** The fields that every source has. */
    public static final List<Field> SOURCE_FIELDS = List.of(
            Field.required("type", Shape.Plain.TEXT, "The kind of source."),
            Field.optional("concurrency", Shape.Plain.COUNT, "The most calls in flight to this source."));

    /** The file's fields. Each source is checked apart, against its own type's. */
    public static final List<Field> FIELDS = List.of(
            Field.optional(
                    "sources",
                    new Shape.MapOf(Shape.Plain.EXPRESSION),
                    "The stores and services that graphs may use, by name."),
            Field.optional("limits", Limits.SHAPE, "What runs may use."));

    private final Map<String, SourceType> types;
    private final Map<String, String> variables;
    private final Problems problems;
    private final Map<String, ConfiguredSource> sources = new LinkedHashMap<>();
    private final Set<String> faulty = new HashSet<>();

    public ConfigurationLoader(Map<String, SourceType> types, Map<String, String> variables, Problems problems) {
        this.types = types;
        this.variables = variables;
        this.problems = problems;
    }

    /**
     * Reads the settings, if there are any.
     *
     * @param given sources made in code; they replace the file's sources of the same names
     * @param folder what the file's relative paths are relative to
     */
    public Configuration load(@Nullable Yaml written, Path folder, Map<String, Source<?>> given) {
        given.forEach(
                (name, source) -> sources.put(name, new ConfiguredSource(name, source, source.defaultConcurrency())));
        if (written == null || (written instanceof Yaml.Scalar scalar && scalar.isNull())) {
            return new Configuration(sources, faulty, Limits.DEFAULT);
        }
        if (written instanceof Yaml.Mapping mapping && mapping.get("sources") instanceof Yaml.Mapping declared) {
            declared.entries().forEach((name, entry) -> {
                if (!given.containsKey(name)) {
                    configure(name, entry, folder);
                }
            });
        }
        Yaml rest = new Environment(variables, problems).expand(withoutSources(written));
        YamlSetting settings = YamlSetting.read(rest, new Shape.Mapping(FIELDS), "The configuration", problems);
        return new Configuration(sources, faulty, Limits.read(settings.get("limits")));
    }

    private void configure(String name, Yaml.Entry written, Path folder) {
        int earlier = problems.count();
        var entry = new Yaml.Entry(written.key(), new Environment(variables, problems).expand(written.value()));
        Optional<SourceType> type =
                problems.count() == earlier ? Typed.typeOf(entry, types, "source", problems) : Optional.empty();
        if (type.isPresent()) {
            YamlSetting settings = Typed.read(
                    entry, SOURCE_FIELDS, type.get().fields(), "A " + type.get().name() + " source", problems);
            if (problems.count() == earlier) {
                Source<?> source = type.get().configure(name, settings, folder);
                sources.put(name, new ConfiguredSource(name, source, (int)
                        settings.get("concurrency").count(source.defaultConcurrency())));
                return;
            }
        }
        faulty.add(name);
    }

    private static Yaml withoutSources(Yaml written) {
        if (written instanceof Yaml.Mapping mapping && mapping.get("sources") instanceof Yaml.Mapping) {
            var entries = new LinkedHashMap<>(mapping.entries());
            entries.remove("sources");
            return new Yaml.Mapping(mapping.file(), mapping.start(), mapping.end(), entries);
        }
        return written;
    }
}
