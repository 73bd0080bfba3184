package io.qdag.api.sql;

/** How an engine writes strings, quoted names and comments: what decides where a token ends. */
public enum SqlLexicon {
    /** A quote is escaped by doubling it; a backslash escapes only in {@code E'...'}. Dollar quotes are strings. */
    STANDARD,
    /**
     * BigQuery's. A backslash escapes and doubling does not; single, double and triple quotes all make strings, perhaps
     * after {@code r} or {@code b}; backticks make names; {@code #} starts a comment.
     */
    GOOGLE
}
