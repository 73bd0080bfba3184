package io.qdag.core.graph;

import io.qdag.core.node.join.Join;
import io.qdag.core.sql.Lexemes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells each {@link Join} which columns the nodes that depend on it name. */
final class JoinReaders {
    private static final Pattern KEY = Pattern.compile("\\.\"?(\\w+)");

    private JoinReaders() {}

    static void link(Map<String, NodeDefinition> nodes) {
        var read = new HashMap<String, Set<String>>();
        for (NodeDefinition reader : nodes.values()) {
            for (String name : reader.dependencies()) {
                NodeDefinition dependency = nodes.get(name);
                if (dependency != null && dependency.node() instanceof Join) {
                    addNames(reader.uses(), read.computeIfAbsent(name, _ -> new HashSet<>()));
                }
            }
        }
        nodes.replaceAll((name, node) ->
                node.node() instanceof Join join ? node.with(join.readBy(read.getOrDefault(name, Set.of()))) : node);
    }

    private static void addNames(Uses uses, Set<String> names) {
        uses.expressions()
                .forEach(compiled -> KEY.matcher(compiled.expression().source().text())
                        .results()
                        .forEach(key -> names.add(key.group(1))));
        uses.templates().forEach(template -> {
            Lexemes sql = template.lexemes();
            var aliases = new HashSet<String>();
            var used = new HashSet<String>();
            for (int index = 0; index < sql.size(); index++) {
                if (sql.get(index).token().isName()) {
                    (sql.get(index - 1).is("AS") ? aliases : used)
                            .add(sql.get(index).token().name());
                }
            }
            used.removeAll(aliases);
            names.addAll(used);
        });
    }
}
