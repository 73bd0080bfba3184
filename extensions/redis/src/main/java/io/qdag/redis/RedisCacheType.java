package io.qdag.redis;

import io.qdag.api.cache.SharedCache;
import io.qdag.api.cache.SharedCacheType;
import io.qdag.api.definition.Setting;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Pattern;

/** The {@code redis} setting. */
public final class RedisCacheType implements SharedCacheType {
    private static final Pattern DATABASE = Pattern.compile("(/\\d{0,4})?");

    @Override
    public String name() {
        return "redis";
    }

    @Override
    public SharedCache configure(Setting setting) {
        // The message does not quote the address, which may hold a password.
        return new RedisCache(address(setting.text()).orElseGet(() -> {
            setting.reject(
                    "This is not a Redis address.",
                    "Write redis://HOST:6379, or in full rediss://USER:PASSWORD@HOST:PORT/DATABASE.");
            return URI.create("redis://unused.invalid");
        }));
    }

    private static Optional<URI> address(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(uri -> ("redis".equals(uri.getScheme()) || "rediss".equals(uri.getScheme()))
                            && uri.getHost() != null
                            && uri.getQuery() == null
                            && (uri.getUserInfo() == null || uri.getUserInfo().contains(":"))
                            && DATABASE.matcher(uri.getPath()).matches());
        } catch (URISyntaxException _) {
            return Optional.empty();
        }
    }
}
