package io.qdag.duckdb.node;

import io.qdag.api.value.Json;
import io.qdag.duckdb.database.Database;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import tools.jackson.databind.JsonNode;

/** The narrowest DuckDB types that keep every digit of a column of numbers. */
final class NumberEncodings {
    private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

    /** A fraction with this many digits and places is taken for a double that has been through JSON. */
    private static final int DIGITS_OF_A_PRINTED_DOUBLE = 15;

    private static final int PLACES_OF_A_PRINTED_DOUBLE = 10;

    private static final Encoding DOUBLES = Encoding.direct(
            DuckDBColumnType.DOUBLE,
            (vector, row, value) -> vector.setDouble(row, value.numberValue().doubleValue()));

    private NumberEncodings() {}

    static Encoding ofIntegers(List<JsonNode> values) {
        if (values.stream().allMatch(JsonNode::canConvertToLong)) {
            return Encoding.direct(
                    DuckDBColumnType.BIGINT, (vector, row, value) -> vector.setLong(row, value.longValue()));
        }
        boolean huge =
                values.stream().allMatch(value -> value.bigIntegerValue().abs().bitLength() < 2 * Long.SIZE);
        return Encoding.throughText(huge ? "HUGEINT" : "BIGNUM", JsonNode::asString);
    }

    /** Decimals stay decimals, so that their sums are exact, and doubles stay doubles. Empty if no type will do. */
    static Optional<Encoding> ofFractions(List<JsonNode> values) {
        if (values.isEmpty()
                || (values.stream().anyMatch(NumberEncodings::wasDouble)
                        && values.stream().allMatch(NumberEncodings::fitsDouble))) {
            return Optional.of(DOUBLES);
        }
        long wholeDigits = 0;
        int places = 0;
        for (JsonNode value : values) {
            BigDecimal number = value.decimalValue();
            wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
            places = Math.max(places, number.scale());
        }
        if (wholeDigits + places <= Database.DECIMAL_DIGITS) {
            int scale = places;
            return Optional.of(new Encoding(
                    () -> DuckDBLogicalType.decimal(Database.DECIMAL_DIGITS, scale),
                    (vector, row, value) -> vector.setBigDecimal(row, value.decimalValue()),
                    column -> column));
        }
        if (values.stream().allMatch(JsonNode::isIntegralNumber)) {
            return Optional.of(ofIntegers(values));
        }
        return values.stream().allMatch(NumberEncodings::fitsDouble) ? Optional.of(DOUBLES) : Optional.empty();
    }

    /** As decimals, such numbers would have too many places to be multiplied. */
    private static boolean wasDouble(JsonNode value) {
        if (!value.isBigDecimal() || value.decimalValue().scale() < PLACES_OF_A_PRINTED_DOUBLE) {
            return value.isDouble() || value.isFloat();
        }
        BigDecimal number = value.decimalValue().stripTrailingZeros();
        return number.precision() >= DIGITS_OF_A_PRINTED_DOUBLE && number.scale() >= PLACES_OF_A_PRINTED_DOUBLE;
    }

    private static boolean fitsDouble(JsonNode value) {
        if (value.isIntegralNumber()) {
            return value.canConvertToLong()
                    && value.longValue() >= -LARGEST_EXACT_DOUBLE
                    && value.longValue() <= LARGEST_EXACT_DOUBLE;
        }
        return !value.isBigDecimal() || Json.fitsDouble(value.decimalValue());
    }
}
