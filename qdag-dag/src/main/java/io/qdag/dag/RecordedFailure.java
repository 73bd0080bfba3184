package io.qdag.dag;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is left of a failure that has been through a snapshot. It compares by its code and message. */
@SuppressWarnings("ThrowableEqualsHashCode") // It is part of a snapshot, which is a value, and it has no cause chain.
public final class RecordedFailure extends RuntimeException {
    private final String code;

    public RecordedFailure(String code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    static RecordedFailure of(Throwable failure) {
        return failure instanceof RecordedFailure recorded
                ? recorded
                : new RecordedFailure(failure.getClass().getName(), Objects.toString(failure.getMessage(), ""));
    }

    public String code() {
        return code;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RecordedFailure that
                && code.equals(that.code)
                && Objects.equals(getMessage(), that.getMessage());
    }

    @Override
    public int hashCode() {
        return Objects.hash(code, getMessage());
    }
}
