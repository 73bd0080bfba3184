package io.qdag.benchmarks.load;

import java.lang.management.ManagementFactory;

/** This JVM's memory. */
public final class Heap {
    private Heap() {}

    /** The bytes that a full collection leaves. */
    public static long live() {
        System.gc();
        // As the collection ended: what threads have claimed since would pass for live.
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == java.lang.management.MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    /** The bytes that all threads have allocated so far. */
    public static long allocated() {
        return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean()).getTotalThreadAllocatedBytes();
    }
}
