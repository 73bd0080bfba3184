package io.qdag.core.node.join;

import io.qdag.api.node.Dependency;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.Node;
import io.qdag.api.node.Step;
import io.qdag.api.node.Workload;
import io.qdag.api.value.Column;
import io.qdag.api.value.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;

/**
 * A compiled {@code JOIN}. Which columns are shared decides their names, and a bare {@code []} does not say which it
 * would have. So it is given those that the join's readers expect, or {@code .before_size // 0} would quietly be 0.
 */
public final class Join implements Node {
    private final List<Dependency> tables;
    private final HashJoin join;
    private final Set<String> read;

    Join(List<Dependency> tables, HashJoin join, Set<String> read) {
        this.tables = tables;
        this.join = join;
        this.read = read;
    }

    /** The same join, whose result other nodes read by these names. */
    public Join readBy(Set<String> names) {
        return new Join(tables, join, names);
    }

    @Override
    public Workload workload() {
        return Workload.PURE;
    }

    @Override
    public Step run(Inputs inputs) {
        List<Side> given = tables.stream()
                .map(dependency -> new Side(dependency.name(), dependency.table(inputs)))
                .toList();
        List<Side> sides = given.stream()
                .map(side -> side.table().isShapeless() ? shaped(side, given) : side)
                .toList();
        return new Step.Complete(
                JoinedTable.build(sides, join.keyColumns(), join.match(given, inputs.budget()), inputs.budget())
                        .toJson());
    }

    private Side shaped(Side empty, List<Side> all) {
        var holders = new HashMap<String, Integer>();
        all.forEach(side -> side.table().columnNames().forEach(name -> holders.merge(name, 1, Integer::sum)));
        var columns = new LinkedHashMap<String, Column>();
        for (Side side : all) {
            for (Column column : side.table().columns()) {
                String name = column.name();
                if (read.contains(empty.name() + "_" + name)
                        || (holders.getOrDefault(name, 0) == 1 && read.contains(side.name() + "_" + name))) {
                    columns.putIfAbsent(name, column);
                }
            }
        }
        return new Side(
                empty.name(),
                new Table(List.copyOf(columns.values()), empty.table().rows()));
    }
}
