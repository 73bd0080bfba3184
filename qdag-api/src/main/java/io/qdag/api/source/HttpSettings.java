package io.qdag.api.source;

import io.qdag.api.definition.Setting;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads the settings of whatever speaks HTTP. A refusal never repeats the value, which may hold a secret. */
public final class HttpSettings {
    private static final int LAST_PORT = 65_535;

    private HttpSettings() {}

    /** One address or a list of them, each as {@link #address} gives it. */
    public static List<URI> addresses(Setting urls) {
        if (urls.isPresent() && urls.items().isEmpty()) {
            urls.reject("A source needs at least one address.", null);
        }
        return urls.items().stream().flatMap(url -> address(url).stream()).toList();
    }

    /** An address that paths can be appended to, with no slash at its end. Empty if it is absent or was rejected. */
    public static Optional<URI> address(Setting url) {
        if (!url.isPresent()) {
            return Optional.empty();
        }
        try {
            var uri = new URI(url.text().strip().replaceFirst("/+$", ""));
            HttpRequest.newBuilder(uri);
            if (uri.getRawUserInfo() != null) {
                url.reject(
                        "A url cannot hold a user or password.",
                        "A source sends them with headers: {Authorization: \"Basic ...\"}.");
            } else if (uri.getRawQuery() != null || uri.getRawFragment() != null || uri.getPort() > LAST_PORT) {
                url.reject("A url has a host, and may have a port up to 65535 and a path, but no more.", null);
            } else {
                return Optional.of(URI.create(uri.toASCIIString()));
            }
        } catch (URISyntaxException | IllegalArgumentException invalid) {
            url.reject("This is not an http or https address.", "For example: http://localhost:9000");
        }
        return Optional.empty();
    }

    /** Rejects any of a source's {@code headers} and {@code forwardClaims} that is repeated or cannot be sent. */
    public static void checkHeaders(Setting source) {
        var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        source.get("headers").entries().forEach((name, value) -> checkHeader(name, value.text(), value, names));
        source.get(ForwardedClaims.FIELD.name())
                .entries()
                .forEach((name, claim) -> checkHeader(name, "", claim, names));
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
        } catch (IllegalArgumentException refused) {
            return false;
        }
    }
}
