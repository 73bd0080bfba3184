package io.qdag.core.graph;

import io.qdag.api.node.NodeType;
import io.qdag.core.config.Configuration;
import io.qdag.core.expression.ExpressionCompiler;
import java.util.Map;

/** What graphs are compiled against: the node types, the jq functions and the project's sources. */
public record Language(Map<String, NodeType> nodeTypes, ExpressionCompiler expressions, Configuration configuration) {}
