package io.qdag.api.runs;

import java.util.Locale;

/** How far a durable run has come. */
public enum RunStatus {
    /** A process holds its lease. */
    RUNNING,
    /** All is saved, and no process holds it. */
    WAITING,
    SUCCEEDED,
    FAILED,
    CANCELLED;

    /** A run that has ended never changes. */
    public boolean hasEnded() {
        return this != RUNNING && this != WAITING;
    }

    /** The name in lower case, as in JSON. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static RunStatus labelled(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }
}
