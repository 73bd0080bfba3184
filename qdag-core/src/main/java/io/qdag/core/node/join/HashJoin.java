package io.qdag.core.node.join;

import io.qdag.api.value.Budget;
import io.qdag.api.value.TableBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.JsonNode;

/** Matches rows, one table after another. The matches so far keep their order; unmatched new rows come after them. */
record HashJoin(List<String> keyColumns, boolean keepsLeft, boolean keepsRight) {
    /** In {@link Match#rows}, for a table that has no row in the match. */
    static final int NO_ROW = -1;

    private static final int BYTES_PER_MATCH = 64;
    private static final int STEPS_PER_CHECKPOINT = 512;

    /** A key, and the number of the row that has it in each table. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or shared, and there may be a million.
    record Match(Object key, int[] rows) {
        Match with(int side, int row) {
            int[] extended = rows.clone();
            extended[side] = row;
            return new Match(key, extended);
        }
    }

    List<Match> match(List<Side> sides, Budget budget) {
        var keys = new JoinKeys(keyColumns, sides);
        int[] noRows = new int[sides.size()];
        Arrays.fill(noRows, NO_ROW);
        List<Match> matches = List.of();
        for (int side = 0; side < sides.size(); side++) {
            var rows = new ArrayList<Match>();
            for (JsonNode row : sides.get(side).table().rows()) {
                add(rows, new Match(keys.of(row, sides.get(side)), noRows).with(side, rows.size()), budget);
            }
            matches = side == 0 ? rows : extend(matches, side, rows, budget);
        }
        return matches;
    }

    private List<Match> extend(List<Match> left, int side, List<Match> right, Budget budget) {
        // Rows of one key are chained through "next", in their order.
        Map<Object, Integer> first = HashMap.newHashMap(right.size());
        int[] next = new int[right.size()];
        for (int row = right.size() - 1; row >= 0; row--) {
            next[row] = Objects.requireNonNullElse(first.put(right.get(row).key(), row), NO_ROW);
        }
        var joined = new ArrayList<Match>();
        var matched = new BitSet(right.size());
        for (Match match : left) {
            int row = first.getOrDefault(match.key(), NO_ROW);
            if (row == NO_ROW && keepsLeft) {
                add(joined, match, budget);
            }
            for (; row != NO_ROW; row = next[row]) {
                matched.set(row);
                add(joined, match.with(side, row), budget);
            }
        }
        for (int row = matched.nextClearBit(0); keepsRight && row < right.size(); row = matched.nextClearBit(row + 1)) {
            add(joined, right.get(row), budget);
        }
        return joined;
    }

    private static void add(List<Match> matches, Match match, Budget budget) {
        if (matches.size() >= budget.rowLimit()) {
            throw TableBuilder.tooManyRows(budget);
        }
        if (matches.size() % STEPS_PER_CHECKPOINT == STEPS_PER_CHECKPOINT - 1) {
            budget.checkpoint();
            budget.charge((long) BYTES_PER_MATCH * STEPS_PER_CHECKPOINT);
        }
        matches.add(match);
    }
}
