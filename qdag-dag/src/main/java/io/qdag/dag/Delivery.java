package io.qdag.dag;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * News for a node that sleeps, or soon will. One that comes early is kept, in snapshots too. One for an attempt that
 * has ended or a node that does not exist is dropped.
 *
 * @param id tells a repeat from news: an attempt is resumed at most once for each id
 * @param payload null for a mere hint to look again
 * @param arrivedAt when it was received, if it has been stored since; null for now
 */
public record Delivery<V>(
        String path,
        int attempt,
        String id,
        @Nullable V payload,
        @Nullable Instant arrivedAt) {
    public Delivery(String path, int attempt, String id, @Nullable V payload) {
        this(path, attempt, id, payload, null);
    }
}
