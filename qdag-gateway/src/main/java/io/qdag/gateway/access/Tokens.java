package io.qdag.gateway.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.qdag.api.definition.Setting;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Json;
import io.qdag.core.config.Glob;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Callers with signed tokens from an OpenID Connect provider. */
final class Tokens {
    private static final int FETCH_MILLIS = 3000;
    private static final int KEY_SET_BYTES = 1 << 20;

    private record Verified(Caller caller, Instant expiry) {}

    private final String issuer;
    private final List<Glob> allow;
    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();

    // Checking a signature costs more than a small graph does, and clients send one token many times.
    private final Cache<String, Verified> verified = Caffeine.newBuilder()
            .maximumWeight(4 << 20)
            .<String, Verified>weigher((token, _) -> token.length())
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    private volatile boolean providerAnswers;

    Tokens(Setting jwt) {
        issuer = jwt.get("issuer").text();
        allow = Authenticator.allowList(jwt);
        if (!jwt.get("allow").isPresent()) {
            jwt.reject("Tokens name no graphs.", "Add allow: [\"Name*\"].");
        }
        // Public-key algorithms only: the key set is public, so a shared-secret signature would prove nothing.
        keys(jwt.get("jwksUrl"))
                .ifPresent(keys -> processor.setJWSKeySelector(new JWSVerificationKeySelector<>(
                        Stream.concat(JWSAlgorithm.Family.RSA.stream(), JWSAlgorithm.Family.EC.stream())
                                .collect(Collectors.toSet()),
                        keys)));
        processor.setJWSTypeVerifier(
                new DefaultJOSEObjectTypeVerifier<>(JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
        processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                jwt.get("audience").text(),
                new JWTClaimsSet.Builder().issuer(issuer).build(),
                Set.of("sub", "exp")));
    }

    Caller verify(String token) {
        Verified known = verified.getIfPresent(token);
        if (known == null || !Instant.now().isBefore(known.expiry())) {
            known = check(token);
            verified.put(token, known);
        }
        return known.caller();
    }

    private Verified check(String token) {
        try {
            SignedJWT signed = parse(token);
            JWTClaimsSet checked = processor.process(signed, null);
            if (checked.getSubject() == null || checked.getExpirationTime() == null) {
                throw new BadJWTException("The sub or exp claim is null");
            }
            // Read again, since Nimbus rounds a number that does not fit a long, and a tenant's id may be one.
            ObjectNode claims =
                    Json.parse(signed.getPayload().toString()).asObject().put("id", checked.getSubject());
            String application =
                    claims.path("azp").stringValue(claims.path("client_id").stringValue("token"));
            return new Verified(
                    new Caller(Caller.Identity.of(issuer, claims), application, claims, allow, false, false),
                    checked.getExpirationTime().toInstant());
        } catch (BadJOSEException | JacksonException refusal) {
            throw Authenticator.refused().withDetail(refusal.getMessage());
        } catch (KeySourceException failure) {
            // Unknown key ids make it ask the provider again, but only so often.
            if (failure instanceof RateLimitReachedException && providerAnswers) {
                throw Authenticator.refused().withDetail("The provider has no such key.");
            }
            throw new QdagException(
                            ErrorCode.UNAVAILABLE, "The identity provider's keys could not be fetched.", failure)
                    .withDetail(failure.getMessage());
        } catch (JOSEException refusal) {
            throw Authenticator.refused().withDetail(refusal.getMessage());
        }
    }

    private static SignedJWT parse(String token) {
        try {
            return SignedJWT.parse(token);
        } catch (ParseException | RuntimeException _) {
            throw Authenticator.refused().withDetail("It is neither a known key nor a signed token.");
        }
    }

    private Resource fetch(URL url) throws IOException {
        providerAnswers = false;
        Resource keys = new DefaultResourceRetriever(FETCH_MILLIS, FETCH_MILLIS, KEY_SET_BYTES).retrieveResource(url);
        providerAnswers = true;
        return keys;
    }

    private Optional<JWKSource<SecurityContext>> keys(Setting address) {
        try {
            URL url = new URI(address.text()).toURL();
            if (url.getProtocol().equals("https")
                    || (url.getProtocol().equals("http") && Loopback.isNamedBy(url.getHost()))) {
                return Optional.of(JWKSourceBuilder.<SecurityContext>create(url, this::fetch)
                        .refreshAheadCache(false)
                        .rateLimited(Duration.ofSeconds(5).toMillis())
                        .outageTolerant(Duration.ofHours(1).toMillis())
                        .build());
            }
            address.reject("Keys must be fetched over https, or whoever is on the path could sign tokens.", null);
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException _) {
            address.reject("This is not a URL.", "For example: https://login.example.com/.well-known/jwks.json");
        }
        return Optional.empty();
    }
}
