package io.qdag.api.value;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds a result table within a budget: every row has every column, and no two columns share a name. */
public final class TableBuilder {
    private static final int ROWS_PER_CHECKPOINT = 256;

    private final List<String> names;
    private final Budget budget;
    private final ArrayNode rows = Json.array();

    public TableBuilder(List<String> names, Budget budget) {
        var distinct = new HashSet<String>();
        for (String name : names) {
            if (!distinct.add(name)) {
                throw new QdagException(ErrorCode.INVALID_VALUE, "Two columns of the result have the same name.")
                        .withDetail("The name is '" + name + "'.")
                        .withHint("Give each column its own name.");
            }
        }
        this.names = names;
        this.budget = budget;
    }

    /** Adds a row, given in column order. The array is not kept, so it can be filled again. */
    public void add(JsonNode[] cells) {
        if (rows.size() >= budget.rowLimit()) {
            throw tooManyRows(budget);
        }
        if (rows.size() % ROWS_PER_CHECKPOINT == ROWS_PER_CHECKPOINT - 1) {
            budget.checkpoint();
        }
        long bytes = Footprint.SLOT + Footprint.CONTAINER + (long) Footprint.ENTRY * cells.length;
        ObjectNode row = rows.addObject();
        for (int index = 0; index < cells.length; index++) {
            row.set(names.get(index), cells[index]);
            bytes += Footprint.of(cells[index], Integer.MAX_VALUE);
        }
        budget.charge(bytes);
    }

    /** Ends the table, with one type for each column. */
    public Table build(List<ColumnType> types) {
        var columns = new ArrayList<Column>(names.size());
        for (int index = 0; index < names.size(); index++) {
            columns.add(new Column(names.get(index), types.get(index)));
        }
        return new Table(columns, rows);
    }

    /** The error for a table that passes the budget's row limit. */
    public static QdagException tooManyRows(Budget budget) {
        return new QdagException(ErrorCode.TOO_MANY_ROWS, "The result has more than " + budget.rowLimit() + " rows.")
                .withHint("Aggregate or filter further, or raise limits.rows in qdag.yaml.");
    }
}
