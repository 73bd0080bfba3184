package io.qdag.gateway.http;

/** A group of endpoints. */
@FunctionalInterface
public interface Routes {
    void addTo(Router router);
}
