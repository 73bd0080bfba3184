package io.qdag.http;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Setting;
import io.qdag.api.definition.Shape;
import io.qdag.api.definition.Shape.Plain;
import io.qdag.api.source.ForwardedClaims;
import io.qdag.api.source.Reply;
import io.qdag.api.source.Source;
import io.qdag.api.source.SourceCall;
import io.qdag.api.source.SourceType;
import io.qdag.http.transport.Service;
import io.qdag.http.transport.ServiceRequest;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The {@code http} source: one service, at one address or several. */
public final class HttpSourceType implements SourceType {
    private static final long DEFAULT_REPLY_BYTES = 64L << 20;
    private static final int LAST_PORT = 65_535;

    @Override
    public String name() {
        return "http";
    }

    @Override
    public String description() {
        return "A service that answers in JSON over HTTP, for HTTP and RESTLI nodes.";
    }

    @Override
    public List<Field> fields() {
        return List.of(
                Field.required(
                        "url",
                        Shape.oneOrMore(Plain.TEXT),
                        "The address that paths are below, or several that take turns and stand in for each other."),
                Field.optional(
                        "headers", new Shape.MapOf(Plain.TEXT), "Sent with each request, such as Authorization."),
                ForwardedClaims.FIELD,
                Field.optional(
                        "maxReplySize", Plain.SIZE, "The most that one node reads, over all pages. Default 64MB."));
    }

    @Override
    public Source<?> configure(String name, Setting settings, Path folder) {
        Setting urls = settings.get("url");
        if (urls.isPresent() && urls.items().isEmpty()) {
            urls.reject("An http source needs at least one address.", null);
        }
        var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        settings.get("headers").entries().forEach((header, value) -> checkHeader(header, value.text(), value, names));
        settings.get(ForwardedClaims.FIELD.name())
                .entries()
                .forEach((header, claim) -> checkHeader(header, "", claim, names));
        return new HttpSource(new Service(
                name,
                urls.items().stream().flatMap(url -> address(url).stream()).toList(),
                settings.get("headers").textsByKey(),
                new ForwardedClaims(name, settings),
                settings.get("maxReplySize").count(DEFAULT_REPLY_BYTES)));
    }

    // Neither check repeats the value, which may hold a secret.
    private static Optional<URI> address(Setting setting) {
        try {
            var uri = new URI(setting.text().strip().replaceFirst("/+$", ""));
            HttpRequest.newBuilder(uri);
            if (uri.getRawUserInfo() != null) {
                setting.reject("A url cannot hold a user or password.", "Use headers: {Authorization: \"Basic ...\"}.");
            } else if (uri.getRawQuery() != null || uri.getRawFragment() != null || uri.getPort() > LAST_PORT) {
                setting.reject("A url has a host, and may have a port up to 65535 and a path, but no more.", null);
            } else {
                return Optional.of(URI.create(uri.toASCIIString()));
            }
        } catch (URISyntaxException | IllegalArgumentException _) {
            setting.reject("This is not an http or https address.", "For example: http://localhost:9000");
        }
        return Optional.empty();
    }

    private static void checkHeader(String name, String value, Setting place, Set<String> earlier) {
        if (!earlier.add(name)) {
            place.reject("The header '" + name + "' is given twice.", null);
        } else if (!canSend(name, value)) {
            place.reject(
                    "The header '" + name + "' cannot be sent.",
                    "A value is one line of ASCII, and Host, Connection and Content-Length are not yours to set.");
        }
    }

    private static boolean canSend(String name, String value) {
        try {
            HttpRequest.newBuilder().header(name, value);
            return StandardCharsets.US_ASCII.newEncoder().canEncode(value);
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    private record HttpSource(Service service) implements Source<ServiceRequest> {
        @Override
        public Set<String> nodeTypes() {
            return Set.of("HTTP", "RESTLI");
        }

        @Override
        public Class<ServiceRequest> requestType() {
            return ServiceRequest.class;
        }

        @Override
        public Reply send(ServiceRequest request, SourceCall call) throws InterruptedException {
            return Reply.complete(request.sendIn(service.begin(call)));
        }

        @Override
        public void close() {
            service.close();
        }
    }
}
