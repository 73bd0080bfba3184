package io.qdag.dag;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A clock that moves only when told to, from any thread. */
public final class ManualClock implements RunClock {
    private final Instant start;
    private final AtomicLong nanos = new AtomicLong();
    private final Set<Thread> parked = ConcurrentHashMap.newKeySet();

    public ManualClock(Instant start) {
        this.start = start;
    }

    public void advance(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("A clock cannot go back.");
        }
        nanos.addAndGet(time.toNanos());
        parked.forEach(LockSupport::unpark);
    }

    @Override
    public long nanoTime() {
        return nanos.get();
    }

    @Override
    public Instant instant() {
        return start.plusNanos(nanos.get());
    }

    @Override
    public void parkUntil(long nanoTime) {
        parked.add(Thread.currentThread());
        if (nanoTime - nanos.get() > 0) {
            LockSupport.park(this);
        }
        parked.remove(Thread.currentThread());
    }
}
