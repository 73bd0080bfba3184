package io.qdag.core.node;

import io.qdag.api.node.Dependency;
import io.qdag.api.node.Expression;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.Node;
import io.qdag.api.node.Step;
import io.qdag.api.node.Workload;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Column;
import io.qdag.api.value.ColumnType;
import io.qdag.api.value.Json;
import io.qdag.api.value.Page;
import io.qdag.api.value.Table;
import io.qdag.api.value.TableBuilder;
import io.qdag.jq.JqOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A compiled {@code TRANSFORM}. */
record Transform(
        Dependency from,
        @Nullable Expression filter,
        @Nullable Expression select,
        List<Selected> selected,
        @Nullable Expression sort,
        boolean descending,
        @Nullable Expression page,
        boolean asCollection)
        implements Node {
    /** A column that is known at load, so that an empty result keeps it, and a copied one keeps its type. */
    record Selected(String name, @Nullable String copied) {}

    private record Row(JsonNode value, JsonNode key) {}

    @Override
    public Workload workload() {
        return Workload.PURE;
    }

    @Override
    public Step run(Inputs inputs) {
        Table source = from.table(inputs);
        var rows = new ArrayList<Row>();
        for (JsonNode row : source.rows()) {
            inputs.budget().checkpoint();
            if (filter == null || isTruthy(filter.evaluateOn(row, inputs))) {
                JsonNode value = select == null ? row : selectRow(select, row, inputs);
                rows.add(new Row(
                        value,
                        sort == null
                                ? Json.nullValue()
                                : sort.evaluateOn(select == null ? row : merged(row, value), inputs)));
            }
        }
        if (sort != null) {
            Comparator<Row> order = Comparator.comparing(Row::key, JqOrder.comparator(inputs.budget()));
            rows.sort(descending ? order.reversed() : order);
        }
        Page wanted = Page.of(page == null ? Json.nullValue() : page.evaluate(inputs));
        List<JsonNode> all = rows.stream().map(Row::value).toList();
        Table result = complete(
                select == null ? source.columns() : selectedColumns(source, all), wanted.slice(all), inputs.budget());
        if (!asCollection) {
            return new Step.Complete(result.toJson());
        }
        ObjectNode collection = Json.object().set("elements", result.rows());
        collection
                .putObject("paging")
                .put("start", wanted.start())
                .put(
                        "count",
                        wanted.count() == Integer.MAX_VALUE ? result.rows().size() : wanted.count())
                .put("total", all.size());
        return new Step.Complete(collection);
    }

    private static boolean isTruthy(JsonNode value) {
        return value.isBoolean() ? value.booleanValue() : !value.isNull();
    }

    private static JsonNode selectRow(Expression select, JsonNode row, Inputs inputs) {
        JsonNode value = select.evaluateOn(row, inputs);
        if (!value.isObject()) {
            throw select.invalid("'select' must give an object for each row, not " + Json.kind(value) + ".");
        }
        return value;
    }

    /** As in SQL's ORDER BY, the key may name a selected column or one that was left behind. */
    private static JsonNode merged(JsonNode row, JsonNode selected) {
        return Json.object().setAll((ObjectNode) row).setAll((ObjectNode) selected);
    }

    private List<Column> selectedColumns(Table source, List<JsonNode> rows) {
        Map<String, ColumnType> types = source.columns().stream().collect(Collectors.toMap(Column::name, Column::type));
        ObjectNode described = Json.object();
        ArrayNode columns = described.putArray("columns");
        for (Selected column : selected) {
            ObjectNode declared = columns.addObject().put("name", column.name());
            Optional.ofNullable(column.copied()).map(types::get).ifPresent(type -> declared.put("type", type.label()));
        }
        described.putArray("data").addAll(rows);
        return Table.of(described, "select").columns();
    }

    private static Table complete(List<Column> columns, List<JsonNode> rows, Budget budget) {
        List<String> names = columns.stream().map(Column::name).toList();
        var table = new TableBuilder(names, budget);
        var cells = new JsonNode[names.size()];
        for (JsonNode row : rows) {
            Arrays.setAll(cells, index -> Table.cell(row, names.get(index)));
            table.add(cells);
        }
        return table.build(columns.stream().map(Column::type).toList());
    }
}
