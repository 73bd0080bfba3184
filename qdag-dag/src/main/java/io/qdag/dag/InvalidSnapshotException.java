package io.qdag.dag;

/** A snapshot is damaged, is of an unknown version, or does not fit the graph that it was resumed with. */
public final class InvalidSnapshotException extends RuntimeException {
    public InvalidSnapshotException(String message) {
        super(message);
    }

    InvalidSnapshotException(String message, Throwable cause) {
        super(message, cause);
    }
}
