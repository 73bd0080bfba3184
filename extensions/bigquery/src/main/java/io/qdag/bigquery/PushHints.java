package io.qdag.bigquery;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.qdag.api.node.JobHints;
import io.qdag.api.value.Json;
import java.net.MalformedURLException;
import java.net.URI;
import java.text.ParseException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Reads the audit log entries that a Pub/Sub subscription pushes. Only the job's id is taken from them. */
final class PushHints {
    private static final String BEARER = "Bearer ";

    private final String serviceAccount;
    private final String audience;
    private final URI keys;
    private @Nullable Verifier verifier;

    /** An empty audience stands for the address that a push comes to, as it does in Pub/Sub. */
    PushHints(String serviceAccount, String audience, URI keys) {
        this.serviceAccount = serviceAccount;
        this.audience = audience;
        this.keys = keys;
    }

    /** As {@link JobHints#readHint}. */
    Optional<List<String>> read(@Nullable String authorization, String address, JsonNode body) {
        boolean authentic = authorization != null
                && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && verifier()
                        .accepts(authorization.substring(BEARER.length()), audience.isEmpty() ? address : audience);
        return authentic ? Optional.of(finishedJob(body).stream().toList()) : Optional.empty();
    }

    // What cannot be read names no job. Refusing it would only have it pushed again, for a week.
    private static Optional<String> finishedJob(JsonNode body) {
        JsonNode entry;
        try {
            JsonNode data = body.at("/message/data");
            entry = data.isString() ? Json.mapper().readTree(data.binaryValue()) : body;
        } catch (JacksonException _) {
            return Optional.empty();
        }
        JsonNode change = entry.at("/protoPayload/metadata/jobChange");
        if (change.path("after").asString("").equals("DONE")) {
            return change.at("/job/jobName").stringValueOpt().map(path -> path.substring(path.lastIndexOf('/') + 1));
        }
        return entry.at("/protoPayload/serviceData/jobCompletedEvent/job/jobName/jobId")
                .stringValueOpt();
    }

    private synchronized Verifier verifier() {
        if (verifier == null) {
            verifier = new Verifier(serviceAccount, keys);
        }
        return verifier;
    }

    /** A class of its own, so that configuring a source does not load the library. */
    private static final class Verifier {
        private static final Set<String> ISSUERS = Set.of("https://accounts.google.com", "accounts.google.com");

        private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();

        Verifier(String serviceAccount, URI keys) {
            try {
                processor.setJWSKeySelector(new JWSVerificationKeySelector<>(
                        JWSAlgorithm.RS256,
                        JWKSourceBuilder.create(keys.toURL())
                                .refreshAheadCache(false)
                                .build()));
            } catch (MalformedURLException failure) {
                throw new IllegalStateException("The address was checked when it was configured.", failure);
            }
            // Anyone can have Google sign a token for any audience, so it is the account that proves the sender.
            processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                    new JWTClaimsSet.Builder()
                            .claim("email", serviceAccount)
                            .claim("email_verified", true)
                            .build(),
                    Set.of("exp", "iss", "aud")));
        }

        boolean accepts(String token, String audience) {
            try {
                JWTClaimsSet claims = processor.process(token.strip(), null);
                return ISSUERS.contains(String.valueOf(claims.getIssuer()))
                        && claims.getAudience().contains(audience);
            } catch (ParseException | BadJOSEException | JOSEException _) {
                return false;
            }
        }
    }
}
