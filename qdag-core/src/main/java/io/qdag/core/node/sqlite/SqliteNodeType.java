package io.qdag.core.node.sqlite;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.error.Suggestions;
import io.qdag.api.node.Dependency;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.Node;
import io.qdag.api.node.NodeSpec;
import io.qdag.api.node.NodeType;
import io.qdag.api.node.Step;
import io.qdag.api.sql.BoundSql;
import io.qdag.api.sql.SqlTemplate;
import io.qdag.api.value.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** {@code SQLITE}. */
public final class SqliteNodeType implements NodeType {
    private final WorkspacePool pool = new WorkspacePool();

    @Override
    public String name() {
        return "SQLITE";
    }

    @Override
    public String description() {
        return "The table that a query gives when other nodes are its tables.";
    }

    @Override
    public List<Field> fields() {
        return List.of(
                Field.required("sql", Shape.Plain.TEXT, "The query, as a template."),
                Field.optional(
                        "primaryKeys",
                        new Shape.MapOf(Shape.oneOrMore(Shape.Plain.TEXT)),
                        "For a table, the columns to index. A repeated key is an error."));
    }

    @Override
    public Node compile(NodeSpec spec) {
        SqlTemplate sql = spec.localSql(spec.get("sql"), SqliteDialect.INSTANCE);
        sql.outline()
                .flatMap(pool::syntaxError)
                .ifPresent(error -> spec.get("sql")
                        .reject(
                                "SQLite cannot read this query: " + error,
                                "A name that is one of its keywords, such as \"order\", needs double quotes."));
        List<String> tables = sql.tables().stream().map(Dependency::name).toList();
        var primaryKeys = new HashMap<String, List<String>>();
        spec.get("primaryKeys").entries().forEach((table, columns) -> {
            if (!tables.contains(table)) {
                columns.reject("The query reads no table '" + table + "'.", Suggestions.hint(table, tables));
            }
            primaryKeys.put(table, columns.texts());
        });
        return Node.pure(inputs -> run(sql, primaryKeys, inputs));
    }

    private Step run(SqlTemplate template, Map<String, List<String>> primaryKeys, Inputs inputs) {
        BoundSql sql = template.bind(inputs);
        var shapes = new ArrayList<TableShape>();
        var rows = new ArrayList<ArrayNode>();
        for (Dependency dependency : template.tables()) {
            JsonNode value = dependency.value(inputs);
            // With fragments, every listed dependency is offered, and one may be there only for an expression.
            if (Table.rowsOf(value)
                            .filter(found -> found.isEmpty() || found.get(0).isObject())
                            .isEmpty()
                    && !SqliteText.names(sql.text(), dependency.name())) {
                continue;
            }
            Table table = Table.of(value, dependency.name());
            shapes.add(new TableShape(
                    dependency.name(),
                    table.columns(),
                    table.isShapeless(),
                    primaryKeys.getOrDefault(dependency.name(), List.of())));
            rows.add(table.rows());
        }
        return new Step.Complete(
                pool.query(new Workspace.Layout(sql.text(), shapes), rows, sql.parameters(), inputs.budget())
                        .toJson());
    }

    @Override
    public void close() {
        pool.close();
    }
}
