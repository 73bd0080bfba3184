package io.qdag.duckdb.data;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the author has said about a file. Null is for what must be found out from the file.
 *
 * @param nulls the texts that stand for null, beside the empty one
 */
record ReadOptions(
        Map<String, DeclaredType> columns,
        @Nullable String delimiter,
        @Nullable Charset encoding,
        @Nullable Long headerLine,
        List<String> names,
        @Nullable Boolean dropFooter,
        @Nullable Boolean decimalComma,
        @Nullable Boolean dayFirst,
        Set<String> nulls) {

    static final ReadOptions NONE = ofTypes(Map.of());

    static ReadOptions ofTypes(Map<String, DeclaredType> columns) {
        return new ReadOptions(columns, null, null, null, List.of(), null, null, null, Set.of());
    }
}
