package io.qdag.jq.runtime;

import io.qdag.jq.value.Drafts;

/** What the compiler knows of a filter. Both scales run from best to worst, and a whole is as bad as its worst part. */
public record Traits(Count count, Input input) {
    public static final Traits CONSTANT = new Traits(Count.SINGLE, Input.IGNORED);

    /** How many values it yields. */
    public enum Count {
        /** One at most. */
        SINGLE,
        /** One at most, provided the same holds for the arguments of the functions that it stands in. */
        AS_ARGUMENTS,
        MANY
    }

    /** What becomes of its input, which may be a draft (see {@link Drafts}). */
    public enum Input {
        IGNORED,
        /** It releases any part that it passes on. */
        BORROWED,
        /** It may pass on or store any part, so the caller must release the input first. */
        KEPT
    }

    /** For a filter that hands its input to each of these, and does nothing else with it. */
    public static Traits of(Filter... parts) {
        Traits traits = CONSTANT;
        for (Filter part : parts) {
            traits = traits.with(part.traits.count).with(part.traits.input);
        }
        return traits;
    }

    public Traits with(Count other) {
        return other.compareTo(count) > 0 ? new Traits(other, input) : this;
    }

    public Traits with(Input other) {
        return other.compareTo(input) > 0 ? new Traits(count, other) : this;
    }

    public Traits single() {
        return new Traits(Count.SINGLE, input);
    }

    public Traits many() {
        return with(Count.MANY);
    }

    public Traits keeping() {
        return with(Input.KEPT);
    }
}
