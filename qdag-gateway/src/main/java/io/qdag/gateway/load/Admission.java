package io.qdag.gateway.load;

import io.qdag.api.definition.Setting;
import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.gateway.access.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts what requests hold, against the gateway's limits and their caller's and tenant's shares. Nothing waits here:
 * what does not fit is refused at once, while its sender can still try elsewhere.
 */
public final class Admission {
    /** So many requests at once are taken for a burst, which is not refused for being ahead of the CPU. */
    private static final int BURST = 2500;

    private final int gatewayLimit;
    private final long tenantLimit;
    private final long callerLimit;
    private final long memoryLimit;
    private final BooleanSupplier shortOfCpu;

    /** Guarded by itself. A count that falls to zero is removed, so past callers cost nothing. */
    private final Map<Key, Long> held = new HashMap<>();

    private enum Scope {
        GATEWAY,
        TENANT,
        CALLER,
        GATEWAY_MEMORY,
        TENANT_MEMORY
    }

    private record Key(Scope scope, Object holder, @Nullable String graph) {}

    private record Claim(Key key, long amount, long limit) {}

    private static final Key IN_FLIGHT = new Key(Scope.GATEWAY, "", null);
    private static final Key MEMORY = new Key(Scope.GATEWAY_MEMORY, "", null);

    /**
     * Reads {@code server.concurrency}.
     *
     * @param memoryLimit the bytes that the bodies of all requests in flight may take
     */
    public Admission(Setting concurrency, int gatewayLimit, long memoryLimit, BooleanSupplier shortOfCpu) {
        this.gatewayLimit = gatewayLimit;
        this.callerLimit = concurrency.get("caller").count(Math.ceilDiv(gatewayLimit, 4));
        this.tenantLimit = concurrency.get("tenant").count(Math.max(callerLimit, Math.ceilDiv(gatewayLimit, 2)));
        this.memoryLimit = memoryLimit;
        this.shortOfCpu = shortOfCpu;
    }

    /** Takes a place for one request, and gives what frees it. */
    public Runnable admit(Caller caller, String graph) {
        var claims = new ArrayList<Claim>(5);
        // A gateway without credentials has one caller, and nobody to be fair to.
        if (!caller.identity().equals(Caller.LOCAL.identity())) {
            addShare(claims, Scope.CALLER, caller.identity(), graph, callerLimit);
            if (!caller.identity().tenant().isEmpty()) {
                addShare(claims, Scope.TENANT, tenantOf(caller), graph, tenantLimit);
            }
        }
        claims.add(new Claim(IN_FLIGHT, 1, shortOfCpu.getAsBoolean() ? limitUnderStrain(claims) : gatewayLimit));
        return take(claims);
    }

    /**
     * The full limit is for requests that wait. So many that need the CPU would all be slow, and finish fewer. Those
     * who hold many places are refused first, so that the one who caused the strain cannot shut the others out.
     */
    private long limitUnderStrain(List<Claim> shares) {
        long limit = Math.max(BURST, gatewayLimit / 4);
        boolean holdsFew = !shares.isEmpty();
        synchronized (held) {
            for (Claim share : shares) {
                holdsFew &= held.getOrDefault(share.key(), 0L) < limit / 10;
            }
        }
        return Math.min(gatewayLimit, holdsFew ? limit + limit / 4 : limit);
    }

    /** Takes memory for a request's body, and gives what frees it. A tenant may hold half of all there is. */
    public Runnable reserve(Caller caller, long bytes) {
        // Capped, so that a body within the size limit is never refused for good.
        long amount = Math.min(bytes, memoryLimit / 2);
        return take(List.of(
                new Claim(new Key(Scope.TENANT_MEMORY, tenantOf(caller), null), amount, memoryLimit / 2),
                new Claim(MEMORY, amount, memoryLimit)));
    }

    public long inFlight() {
        synchronized (held) {
            return held.getOrDefault(IN_FLIGHT, 0L);
        }
    }

    /**
     * One graph never fills the last tenth of a share, so that its stuck source leaves room for the holder's others.
     */
    private static void addShare(List<Claim> claims, Scope scope, Object holder, String graph, long limit) {
        claims.add(new Claim(new Key(scope, holder, null), 1, limit));
        claims.add(new Claim(new Key(scope, holder, graph), 1, limit - limit / 10));
    }

    private static Object tenantOf(Caller caller) {
        return caller.identity().tenant().isEmpty()
                ? caller.identity()
                : caller.identity().tenant();
    }

    private Runnable take(List<Claim> claims) {
        Claim refused = tryToTake(claims);
        if (refused != null) {
            throw refusal(refused);
        }
        return () -> {
            synchronized (held) {
                claims.forEach(claim -> add(claim.key(), -claim.amount()));
            }
        };
    }

    private @Nullable Claim tryToTake(List<Claim> claims) {
        synchronized (held) {
            for (Claim claim : claims) {
                if (held.getOrDefault(claim.key(), 0L) + claim.amount() > claim.limit()) {
                    return claim;
                }
            }
            claims.forEach(claim -> add(claim.key(), claim.amount()));
            return null;
        }
    }

    private void add(Key key, long amount) {
        long total = held.getOrDefault(key, 0L) + amount;
        if (total == 0) {
            held.remove(key);
        } else {
            held.put(key, total);
        }
    }

    private static QdagException refusal(Claim claim) {
        String requests =
                claim.limit() + " requests in flight" + (claim.key().graph() == null ? "." : " for this graph.");
        QdagException refusal = switch (claim.key().scope()) {
            case CALLER -> new QdagException(ErrorCode.TOO_MANY_REQUESTS, "You already have " + requests);
            case TENANT -> new QdagException(ErrorCode.TOO_MANY_REQUESTS, "Your tenant already has " + requests);
            case TENANT_MEMORY ->
                new QdagException(ErrorCode.TOO_MANY_REQUESTS, "Too many large requests of yours are in flight.");
            case GATEWAY, GATEWAY_MEMORY -> new QdagException(ErrorCode.OVERLOADED, "The gateway is full.");
        };
        return refusal.withHint("Try again shortly.").withTransient(true);
    }
}
