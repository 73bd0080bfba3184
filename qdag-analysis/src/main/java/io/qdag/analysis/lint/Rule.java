package io.qdag.analysis.lint;

import io.qdag.core.graph.GraphDefinition;
import io.qdag.core.graph.GraphSet;

/** One kind of mistake. */
interface Rule {
    void check(GraphDefinition graph, GraphSet all, Findings findings);
}
