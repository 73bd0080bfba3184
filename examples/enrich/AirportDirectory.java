import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A stand-in for a service that another team would own: {@code GET /airports?iata=SFO&iata=LAX} gives the airports
 * that it knows, by code. It uses no library, so that Java 17 or later runs this file as it is.
 */
public class AirportDirectory {
    private static final Pattern COMMA_OUTSIDE_QUOTES = Pattern.compile(",(?=([^\"]*\"[^\"]*\")*[^\"]*$)");

    public static void main(String[] arguments) throws IOException {
        if (arguments.length == 0) {
            System.err.println("Usage: java AirportDirectory.java airports.csv [PORT]");
            System.exit(2);
        }
        Map<String, String> airports = read(Path.of(arguments[0]));
        int port = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 9000;
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        server.createContext("/airports", exchange -> answer(exchange, airports));
        server.start();
        System.out.println("Listening at http://127.0.0.1:" + server.getAddress().getPort());
    }

    private static void answer(HttpExchange exchange, Map<String, String> airports) throws IOException {
        System.out.println(exchange.getRequestMethod() + " " + exchange.getRequestURI());
        String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        byte[] body = Stream.of(query.split("&"))
                .map(parameter -> parameter.replaceFirst("^iata=", ""))
                .distinct()
                .filter(airports::containsKey)
                .map(code -> "\"" + code + "\": " + airports.get(code))
                .collect(Collectors.joining(", ", "{", "}"))
                .getBytes(StandardCharsets.UTF_8);
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    /** Each airport's JSON, by its code. */
    private static Map<String, String> read(Path file) throws IOException {
        var airports = new HashMap<String, String>();
        List<String> lines = Files.readAllLines(file);
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = COMMA_OUTSIDE_QUOTES.split(line);
            airports.put(cells[0], "{\"name\": " + json(cells[1]) + ", \"city\": " + json(cells[2]) + "}");
        }
        return airports;
    }

    private static String json(String cell) {
        String text = cell.startsWith("\"") ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"") : cell;
        return "\"" + text.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }
}
