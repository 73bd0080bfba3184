package io.qdag.core.format;

import io.qdag.api.value.Json;
import io.qdag.api.value.Table;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** CSV as RFC 4180 has it, safe to open in a spreadsheet. Null is an empty field, and empty text is {@code ""}. */
public final class CsvFormat {
    private static final Pattern FORMULA = Pattern.compile("[\t\r]|\\s*[=+\\-@]");
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\t\r\n]|^$|^ | $");

    private CsvFormat() {}

    /** Writes a table as it is, an object as one row, and anything else as a column called {@code value}. */
    public static void write(JsonNode value, Appendable out) throws IOException {
        Table table = Grid.of(value).orElseGet(() -> {
            ArrayNode rows = Json.array();
            if (value.isObject()) {
                rows.add(value);
            } else {
                (value.isArray() ? value : List.of(value))
                        .forEach(item -> rows.addObject().set("value", item));
            }
            return Table.of(rows, "result");
        });
        List<String> names = table.columnNames();
        if (!names.isEmpty()) {
            line(names.stream().map(Json::text), out);
            for (JsonNode row : table.rows()) {
                line(names.stream().map(name -> Table.cell(row, name)), out);
            }
        }
    }

    private static void line(Stream<JsonNode> cells, Appendable out) throws IOException {
        out.append(cells.map(CsvFormat::field).collect(Collectors.joining(",", "", "\n")));
    }

    private static String field(JsonNode cell) {
        if (cell.isNull()) {
            return "";
        }
        String text = Grid.text(cell);
        if (cell.isString() && FORMULA.matcher(text).lookingAt()) {
            text = "'" + text;
        }
        return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
