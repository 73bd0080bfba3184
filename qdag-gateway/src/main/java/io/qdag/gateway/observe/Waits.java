package io.qdag.gateway.observe;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The time that some stretches cover together. Calls that overlap are one wait, not several. */
final class Waits {
    private record Stretch(long from, long to) {}

    private final List<Stretch> stretches = new ArrayList<>();

    synchronized void add(long from, long to) {
        stretches.add(new Stretch(from, to));
    }

    synchronized long total() {
        stretches.sort(Comparator.comparingLong(Stretch::from));
        long total = 0;
        long covered = 0;
        for (Stretch stretch : stretches) {
            total += Math.max(0, stretch.to() - Math.max(covered, stretch.from()));
            covered = Math.max(covered, stretch.to());
        }
        return total;
    }
}
