package io.qdag.privacy;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Table;
import java.math.BigInteger;
import tools.jackson.databind.JsonNode;

/** One column of the result: the count of a column's values that are not null, or their sum. */
record Aggregate(String name, boolean isCount, String column) {
    /** What a row adds. */
    BigInteger of(JsonNode row) {
        JsonNode value = Table.cell(row, column);
        if (value.isNull()) {
            return BigInteger.ZERO;
        }
        if (isCount) {
            return BigInteger.ONE;
        }
        if (!value.isNumber() || !value.canConvertToExactIntegral()) {
            // Not even the detail quotes the value, since logs outlive the data.
            throw new QdagException(ErrorCode.INVALID_VALUE, "The column '" + column + "' must hold whole numbers.")
                    .withHint("Sum in a smaller unit, such as cents, and round each row first.");
        }
        return value.bigIntegerValue();
    }

    /** What is measured. The name is left out, so that renaming a column draws no new noise. */
    String identity() {
        return (isCount ? "count " : "sum ") + column;
    }
}
