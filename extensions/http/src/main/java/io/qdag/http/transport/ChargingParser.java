package io.qdag.http.transport;

import io.qdag.api.value.Budget;
import io.qdag.api.value.Footprint;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.util.JsonParserDelegate;

/** Charges a budget for a tree while it is read, since a tree can take thirty times the bytes of its text. */
final class ChargingParser extends JsonParserDelegate {
    private static final int BATCH = 16 << 10;
    private static final int NUMBER = 24;

    private final Budget budget;
    private long owed;

    ChargingParser(JsonParser parser, Budget budget) {
        super(parser);
        this.budget = budget;
    }

    @Override
    public @Nullable JsonToken nextToken() {
        JsonToken token = delegate.nextToken();
        owed += switch (token) {
            case START_ARRAY, START_OBJECT -> Footprint.SLOT + Footprint.CONTAINER;
            case PROPERTY_NAME -> Footprint.ENTRY;
            case VALUE_STRING, VALUE_NUMBER_FLOAT -> Footprint.SLOT + Footprint.ofText(delegate.getStringLength());
            case VALUE_NUMBER_INT -> Footprint.SLOT + NUMBER;
            case VALUE_TRUE, VALUE_FALSE, VALUE_NULL -> Footprint.SLOT;
            case null, default -> 0;
        };
        if (owed >= BATCH || token == null) {
            budget.checkpoint();
            budget.charge(owed);
            owed = 0;
        }
        return token;
    }

    @Override
    public @Nullable String nextName() {
        return nextToken() == JsonToken.PROPERTY_NAME ? currentName() : null;
    }
}
