package io.qdag.privacy;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The true totals of each group, with no person adding more than the bounds allow. Row order has no effect. */
final class Contributions {
    private static final int ROWS_PER_CHECKPOINT = 256;
    private static final int BYTES_PER_TOTALS = 320;

    private final Parameters parameters;
    private final Budget budget;
    private final Map<GroupKey, Totals> groups = new HashMap<>();
    private long charged;

    /**
     * Adds up the rows.
     *
     * @param reported the public groups; rows of others use up nobody's share of groups. Null if all groups count.
     */
    Contributions(
            ArrayNode rows, @Nullable Set<GroupKey> reported, Parameters parameters, Release release, Budget budget) {
        this.parameters = parameters;
        this.budget = budget;
        String unit = parameters.unit();
        var people = new HashMap<String, Map<GroupKey, Totals>>();
        for (int index = 0; index < rows.size(); index++) {
            if (index % ROWS_PER_CHECKPOINT == 0) {
                budget.checkpoint();
            }
            JsonNode row = rows.get(index);
            GroupKey key = GroupKey.of(row, parameters.keys());
            if (reported == null || reported.contains(key)) {
                Map<GroupKey, Totals> own =
                        unit == null ? groups : people.computeIfAbsent(person(row, unit), _ -> new HashMap<>(2));
                Totals totals = own.computeIfAbsent(key, _ -> newTotals());
                for (int column = 0; column < totals.values.length; column++) {
                    totals.add(column, parameters.aggregates().get(column).of(row));
                }
            }
        }
        people.forEach((person, own) -> addBounded(person, own, release));
    }

    Set<GroupKey> keys() {
        return groups.keySet();
    }

    BigInteger value(GroupKey key, int aggregate) {
        Totals totals = groups.get(key);
        return totals == null ? BigInteger.ZERO : totals.values[aggregate];
    }

    /** What the threshold looks at: the people of a group or, where those are unknown, its first aggregate. */
    BigInteger size(GroupKey key) {
        return parameters.unit() == null
                ? value(key, 0)
                : BigInteger.valueOf(Objects.requireNonNull(groups.get(key)).people);
    }

    /** Gives back the memory that was charged. */
    void discard() {
        budget.charge(-charged);
    }

    private void addBounded(String person, Map<GroupKey, Totals> own, Release release) {
        budget.checkpoint();
        Collection<GroupKey> kept = own.keySet();
        if (kept.size() > parameters.maxGroups()) {
            // By a keyed hash, since the first or the largest would favour some groups over others.
            var ranked = new TreeMap<BigInteger, GroupKey>();
            kept.forEach(key -> ranked.put(release.rank(person, key), key));
            kept = ranked.values().stream().limit(parameters.maxGroups()).toList();
        }
        BigInteger most = BigInteger.valueOf(parameters.maxValue());
        for (GroupKey key : kept) {
            Totals totals = groups.computeIfAbsent(key, _ -> newTotals());
            BigInteger[] values = Objects.requireNonNull(own.get(key)).values;
            totals.people++;
            for (int column = 0; column < values.length; column++) {
                totals.add(column, values[column].min(most).max(most.negate()));
            }
        }
    }

    private static String person(JsonNode row, String unit) {
        if (!row.hasNonNull(unit)) {
            throw new QdagException(
                            ErrorCode.INVALID_VALUE,
                            "A row has no '" + unit + "', so nothing bounds what its person contributes.")
                    .withHint("Leave such rows out before this node.");
        }
        return Canonical.text(row.get(unit));
    }

    private Totals newTotals() {
        budget.charge(BYTES_PER_TOTALS);
        charged += BYTES_PER_TOTALS;
        return new Totals(parameters.aggregates().size());
    }

    private static final class Totals {
        final BigInteger[] values;
        long people;

        Totals(int aggregates) {
            values = new BigInteger[aggregates];
            Arrays.fill(values, BigInteger.ZERO);
        }

        void add(int aggregate, BigInteger more) {
            values[aggregate] = values[aggregate].add(more);
        }
    }
}
