package io.qdag.jq.value;

import io.qdag.api.value.Footprint;
import tools.jackson.databind.JsonNode;

/** Memory that outlives the rounds of a loop: a growing array, or a state. Close it when the loop ends. */
public class Holding implements AutoCloseable {
    /** Below this, measuring a value would cost more than its garbage does. */
    private static final long WORTH_MEASURING = 1024;

    private static final long FIRST_REVIEW = 256 * 1024;

    protected final Meter meter;
    private final long start;
    private long held;
    private long nextReview = FIRST_REVIEW;

    public Holding(Meter meter) {
        this.meter = meter;
        this.start = meter.temporary;
    }

    /**
     * How much of {@code made} bytes a value may account for. The walk is bounded by them, so its cost is amortised.
     */
    static long share(JsonNode value, long made) {
        return made <= WORTH_MEASURING && value.isContainer() ? made : Footprint.of(value, made);
    }

    /** Keeps whatever part of this value was made since the holding opened. */
    public final void keep(JsonNode value) {
        long made = meter.temporary - start;
        if (made > 0) {
            move(share(value, made));
        }
    }

    /** Keeps everything made since the mark. */
    public final void keepSince(long mark) {
        move(Math.max(0, meter.temporary - mark));
    }

    /** Charges for memory that is kept from the start. */
    public final void grow(long bytes) {
        meter.charge(bytes);
        move(bytes);
    }

    /** Ends a round whose work has gone into a new state, which is now all that is alive of what was kept. */
    public final void advance(long mark, JsonNode state) {
        keepSince(mark);
        meter.tick();
        if (isReviewDue()) {
            review(Footprint.of(state, held));
        }
    }

    /** Reviews come each time that the holding doubles, which keeps their total cost linear. */
    public final boolean isReviewDue() {
        return held > nextReview;
    }

    public final long held() {
        return held;
    }

    /** Gives back all but the bytes that are still alive. */
    public final void review(long alive) {
        meter.kept -= held - alive;
        held = alive;
        nextReview = 2 * alive + FIRST_REVIEW;
    }

    /** Hands what was kept to whatever comes next, which may keep it in turn. */
    public final void letGo() {
        move(-held);
    }

    /** Notes that the holding ends in this value. */
    public final <T extends JsonNode> T built(T value) {
        meter.lastBuilt = value;
        meter.lastBuiltBytes = held;
        return value;
    }

    private void move(long bytes) {
        meter.temporary -= bytes;
        meter.kept += bytes;
        held += bytes;
    }

    /** What was kept becomes an ordinary temporary of the expression around, and the rest was garbage. */
    @Override
    public final void close() {
        meter.kept -= held;
        meter.temporary = Math.min(meter.temporary, start) + held;
    }
}
