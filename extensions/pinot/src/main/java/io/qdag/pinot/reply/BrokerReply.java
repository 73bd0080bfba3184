package io.qdag.pinot.reply;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Budget;
import io.qdag.api.value.Json;
import io.qdag.api.value.Page;
import io.qdag.api.value.Table;
import io.qdag.api.value.TableBuilder;
import io.qdag.pinot.broker.Response;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A broker's reply. The signs of trouble come after the rows, so a first pass reads those and only counts the rows; a
 * second decodes the ones that are wanted, straight from the bytes.
 */
public final class BrokerReply {
    private static final int ROWS_PER_CHECKPOINT = 1024;

    private final String source;
    private final Response response;
    private final ObjectNode facts = Json.object();
    private JsonNode schema = MissingNode.getInstance();
    private int rowsOffset = -1;
    private int rowCount;
    private long rowsScanned;

    private BrokerReply(String source, Response response) {
        this.source = source;
        this.response = response;
    }

    /** Reads a reply, or throws if it is not one of Pinot's. */
    public static BrokerReply read(String source, Response response) {
        var reply = new BrokerReply(source, response);
        try (JsonParser parser = Json.mapper().createParser(response.body())) {
            reply.scan(parser);
        } catch (JacksonException failure) {
            throw reply.unreadable("It is not valid JSON.");
        }
        boolean failed = !reply.facts.path("exceptions").isEmpty();
        if (!failed && (response.status() != 200 || !(reply.hasRows() || reply.isFromNoSegments()))) {
            throw reply.unreadable("It has neither rows nor an error.");
        }
        return reply;
    }

    /** Why the reply is not the whole answer; null if it is. */
    public @Nullable QdagException fault() {
        return Faults.of(source, facts, hasRows());
    }

    public boolean hasRows() {
        return rowsOffset >= 0;
    }

    public int rowCount() {
        return rowCount;
    }

    /** How many of the table's rows matched the filter. */
    public long rowsScanned() {
        return rowsScanned;
    }

    /** Whether the broker had no segment to ask about, and so sent no table at all. */
    public boolean isFromNoSegments() {
        return !hasRows()
                && facts.path("exceptions").isArray()
                && facts.path("numServersQueried").asInt(-1) == 0;
    }

    public Table table(Page window, Budget budget) {
        JsonNode names = schema.path("columnNames");
        JsonNode types = schema.path("columnDataTypes");
        if (!isTexts(names) || !isTexts(types) || names.size() != types.size()) {
            throw malformed("Its columns' names and types are missing or do not match.");
        }
        var table =
                new TableBuilder(names.valueStream().map(JsonNode::stringValue).toList(), budget);
        List<CellType> cellTypes = types.valueStream()
                .map(type -> CellType.named(type.stringValue()))
                .toList();
        byte[] body = response.body();
        JsonNode[] cells = new JsonNode[names.size()];
        try (JsonParser parser = Json.mapper().createParser(body, rowsOffset, body.length - rowsOffset)) {
            parser.nextToken();
            for (int row = 0; row < window.end() && parser.nextToken() != JsonToken.END_ARRAY; row++) {
                if (row < window.start()) {
                    parser.skipChildren();
                } else {
                    readRow(parser, row + 1, cellTypes, cells);
                    table.add(cells);
                }
            }
        }
        return table.build(cellTypes.stream().map(CellType::columnType).toList());
    }

    private void readRow(JsonParser parser, int row, List<CellType> types, JsonNode[] cells) {
        int column = 0;
        while (parser.nextToken() != JsonToken.END_ARRAY && column < cells.length) {
            try {
                cells[column] = types.get(column).read(parser);
            } catch (IllegalArgumentException | java.time.DateTimeException | JacksonException _) {
                throw malformed("Row " + row + " has no "
                        + schema.path("columnDataTypes").path(column) + " in column "
                        + schema.path("columnNames").path(column) + ".");
            }
            column++;
        }
        if (column < cells.length || parser.currentToken() != JsonToken.END_ARRAY) {
            throw malformed("Row " + row + " does not have " + cells.length + " values.");
        }
    }

    private void scan(JsonParser parser) {
        expect(parser.nextToken(), JsonToken.START_OBJECT);
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            JsonToken value = parser.nextToken();
            if (value == JsonToken.VALUE_NULL) {
                continue;
            }
            if (field.equals("resultTable")) {
                scanTable(parser);
            } else if (field.equals("numDocsScanned")) {
                rowsScanned = parser.getLongValue();
            } else if (Faults.isSign(field)) {
                JsonNode sign = CellType.tree(parser);
                if (!Faults.isWellFormed(field, sign)) {
                    throw unreadable("Its '" + field + "' is " + Json.preview(sign) + ".");
                }
                facts.set(field, sign);
            } else {
                parser.skipChildren();
            }
        }
        expect(parser.nextToken(), null);
    }

    private void scanTable(JsonParser parser) {
        expect(parser.currentToken(), JsonToken.START_OBJECT);
        for (String field = parser.nextName(); field != null; field = parser.nextName()) {
            JsonToken value = parser.nextToken();
            if (field.equals("dataSchema")) {
                schema = CellType.tree(parser);
            } else if (field.equals("rows")) {
                expect(value, JsonToken.START_ARRAY);
                rowsOffset = (int) parser.currentTokenLocation().getByteOffset();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    expect(parser.currentToken(), JsonToken.START_ARRAY);
                    parser.skipChildren();
                    if (++rowCount % ROWS_PER_CHECKPOINT == 0) {
                        response.checkpoint();
                    }
                }
            } else {
                parser.skipChildren();
            }
        }
        if (!hasRows()) {
            throw unreadable("Its table has no list of rows.");
        }
    }

    private void expect(@Nullable JsonToken found, @Nullable JsonToken expected) {
        if (found != expected) {
            throw unreadable("It does not have the form of a broker's reply.");
        }
    }

    private static boolean isTexts(JsonNode list) {
        return list.isArray() && list.valueStream().allMatch(JsonNode::isString);
    }

    private QdagException unreadable(String reason) {
        String start = Faults.shortened(
                new String(response.body(), 0, Math.min(response.body().length, 200), StandardCharsets.UTF_8));
        return response.status() == 200
                ? malformed(reason + (start.isEmpty() ? "" : " It begins: " + start))
                : Faults.ofStatus(source, response.status()).withDetail(start.isEmpty() ? null : start);
    }

    private QdagException malformed(String reason) {
        return new QdagException(ErrorCode.MALFORMED_REPLY, "Source '" + source + "' sent a reply that is not Pinot's.")
                .withDetail(reason)
                .withHint("Check that the source's url is that of a Pinot broker.");
    }
}
