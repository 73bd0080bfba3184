package io.qdag.duckdb.data;

import java.util.Locale;

/** What an author may say that a column holds. */
enum DeclaredType {
    STRING,
    INTEGER,
    NUMBER,
    DECIMAL,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    BYTES,
    JSON;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
