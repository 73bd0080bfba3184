package io.qdag.core;

import io.qdag.api.cache.SharedCache;
import io.qdag.api.cache.SharedCacheType;
import io.qdag.api.definition.Setting;
import io.qdag.api.function.ExpressionFunction;
import io.qdag.api.function.FunctionLibrary;
import io.qdag.api.node.NodeType;
import io.qdag.api.source.SourceType;
import io.qdag.core.config.Configuration;
import io.qdag.core.node.CallNodeType;
import io.qdag.core.node.ConditionalNodeType;
import io.qdag.core.node.JqNodeType;
import io.qdag.core.node.LiteralNodeType;
import io.qdag.core.node.SqlNodeType;
import io.qdag.core.node.TransformNodeType;
import io.qdag.core.node.join.JoinNodeType;
import io.qdag.core.node.sqlite.SqliteNodeType;
import io.qdag.core.yaml.Problems;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The node types, source types and functions of an engine: those on the class path, then those given in code. */
final class Extensions {
    private Extensions() {}

    static Map<String, NodeType> nodeTypes(List<NodeType> given) {
        // Named here, not found as services, so that a merged jar which lost its service files still has them.
        List<NodeType> builtIn = List.of(
                new CallNodeType(),
                new ConditionalNodeType(),
                new JoinNodeType(),
                new JqNodeType(),
                new LiteralNodeType(),
                new SqlNodeType(),
                new SqliteNodeType(),
                new TransformNodeType());
        return byName(Stream.concat(builtIn.stream(), all(NodeType.class, given)), NodeType::name);
    }

    static Map<String, SourceType> sourceTypes(List<SourceType> given) {
        return byName(all(SourceType.class, given), SourceType::name);
    }

    static List<ExpressionFunction> functions(List<ExpressionFunction> given) {
        return List.copyOf(byName(
                        Stream.concat(FunctionLibrary.installed().stream(), given.stream()),
                        function -> function.name() + "/" + function.arity())
                .values());
    }

    static @Nullable SharedCache sharedCache(String name, Configuration configuration, Problems problems) {
        Setting setting = configuration.section(name, problems);
        if (!setting.isPresent()) {
            return null;
        }
        SharedCacheType type = byName(all(SharedCacheType.class, List.of()), SharedCacheType::name)
                .get(name);
        if (type == null) {
            setting.reject("'" + name + "' needs the library qdag-" + name + " on the class path.", null);
            return null;
        }
        return type.configure(setting);
    }

    private static <T> Stream<T> all(Class<T> kind, List<T> given) {
        return Stream.concat(ServiceLoader.load(kind).stream().map(ServiceLoader.Provider::get), given.stream());
    }

    private static <T> Map<String, T> byName(Stream<T> extensions, Function<T, String> name) {
        return extensions.collect(Collectors.toMap(name, extension -> extension, (_, later) -> later, TreeMap::new));
    }
}
