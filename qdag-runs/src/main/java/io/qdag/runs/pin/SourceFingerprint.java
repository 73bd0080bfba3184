package io.qdag.runs.pin;

import io.qdag.api.value.Json;
import io.qdag.core.config.ConfiguredSource;
import io.qdag.runs.format.Digests;
import java.util.Collections;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a source points at, as one digest for each setting, so that a change can be named. Secrets and tuning are left
 * out: rotating a password must not fail a sleeping run. Any setting that is not known to be one of those counts.
 */
final class SourceFingerprint {
    private static final String SECRET = "auth|cookie|credential|passw|pwd|secret|signature|token|key";
    private static final Pattern SECRET_NAME = Pattern.compile("(?i).*(" + SECRET + ").*");
    private static final Pattern SECRET_PARAMETER = Pattern.compile("(?i)[?&;][\\w.-]*(" + SECRET + ")[\\w.-]*=[^&;]*");
    private static final Pattern PASSWORD_IN_URL = Pattern.compile("(//[^/:@]*):[^/@]*@");
    private static final Pattern TUNING =
            Pattern.compile("(?i)max.*|.*timeout|memory|threads|connections|pool.*|poll.*|jobDelay|push|tls|folder");

    private SourceFingerprint() {}

    static ObjectNode of(ConfiguredSource source) {
        ObjectNode fingerprint = Json.object();
        source.settings().forEachEntry((name, value) -> {
            if (SECRET_NAME.matcher(name).matches() || TUNING.matcher(name).matches()) {
                return;
            }
            // A table's name and file are never secrets, whatever they are called.
            JsonNode shown = name.equals("tables") ? value : withoutSecrets(value);
            if (name.equals("url") && shown.isArray()) {
                shown.forEach(url -> fingerprint.withArrayProperty(name).add(Digests.of(url)));
            } else if (!shown.isContainer() || !shown.isEmpty()) {
                fingerprint.putArray(name).add(Digests.of(shown));
            }
        });
        return fingerprint;
    }

    /** The first setting that differs. Lists of addresses that share one lead to the same service. */
    static Optional<String> difference(JsonNode before, JsonNode now) {
        return Stream.concat(before.propertyNames().stream(), now.propertyNames().stream())
                .filter(name -> Collections.disjoint(
                        before.path(name).values(), now.path(name).values()))
                .findFirst();
    }

    private static JsonNode withoutSecrets(JsonNode value) {
        if (value.isString()) {
            String text = PASSWORD_IN_URL.matcher(value.stringValue()).replaceAll("$1@");
            return Json.text(SECRET_PARAMETER.matcher(text).replaceAll(""));
        }
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream()
                            .map(SourceFingerprint::withoutSecrets)
                            .toList());
        }
        if (!value.isObject()) {
            return value;
        }
        ObjectNode kept = Json.object();
        value.forEachEntry((name, member) -> {
            if (!SECRET_NAME.matcher(name).matches()) {
                kept.set(name, withoutSecrets(member));
            }
        });
        return kept;
    }
}
