package io.qdag.analysis.lint;

import io.qdag.api.error.Diagnostic;
import io.qdag.core.graph.GraphSet;
import java.util.List;

/** Applies every rule to a set of graphs. */
public final class Linter {
    private static final List<Rule> RULES = List.of(new UnreachableNodes(), new UnparsedSql());

    private Linter() {}

    /** The warnings, in file order. */
    public static List<Diagnostic> lint(GraphSet graphs) {
        var findings = new Findings();
        graphs.all().forEach(graph -> RULES.forEach(rule -> rule.check(graph, graphs, findings)));
        return findings.sorted();
    }
}
