package io.qdag.analysis.lint;

import io.qdag.core.expression.MappedText;
import io.qdag.core.graph.NodeDefinition;
import io.qdag.core.graph.Uses;
import io.qdag.jq.JqRead;
import java.util.List;
import java.util.stream.Stream;

/** What a node's jq reads, its assertions included. */
final class Expressions {
    private Expressions() {}

    /** One read, and the expression that it stands in. */
    record Read(JqRead place, MappedText source, boolean dotIsInput) {}

    static List<Read> readsOf(NodeDefinition node) {
        return Stream.concat(
                        node.uses().expressions().stream(),
                        node.assertions().stream().map(assertion -> new Uses.Compiled(assertion.that(), false)))
                .flatMap(compiled -> compiled.expression().program().stream()
                        .flatMap(program -> program.reads().stream())
                        .map(read -> new Read(read, compiled.expression().source(), compiled.dotIsInput())))
                .toList();
    }
}
