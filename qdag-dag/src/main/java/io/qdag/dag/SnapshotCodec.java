package io.qdag.dag;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns snapshots into trees of maps, lists, strings, integers and booleans, which any JSON library can write, and
 * back. The user's values go in as whatever the given functions make of them.
 */
public final class SnapshotCodec<V> {
    /** The format that is written, and the only one that is read. */
    public static final int VERSION = 1;

    private final Function<V, @Nullable Object> encodeValue;
    private final Function<@Nullable Object, V> decodeValue;

    /** The functions must be inverses. A value may be encoded as null, as JSON's null would be. */
    public SnapshotCodec(Function<V, @Nullable Object> encodeValue, Function<@Nullable Object, V> decodeValue) {
        this.encodeValue = encodeValue;
        this.decodeValue = decodeValue;
    }

    public Map<String, @Nullable Object> encode(Snapshot<V> snapshot) {
        return new Out()
                .put("version", VERSION)
                .put("goal", snapshot.goal())
                .put("allNodes", snapshot.allNodes())
                .put("nodeCount", snapshot.nodeCount())
                .put("root", encodeScope(snapshot.root()))
                .map("nodes", snapshot.nodes(), this::encodeEntry)
                .list("deliveries", snapshot.deliveries(), this::encodeDelivery)
                .fields;
    }

    /**
     * Reads what {@link #encode} wrote, with integers of any {@link Number} type.
     *
     * @throws InvalidSnapshotException if it is damaged or of another version
     */
    public Snapshot<V> decode(Map<String, ?> tree) {
        In in = new In(tree, "$");
        int version = in.get("version").integer();
        if (version != VERSION) {
            throw new InvalidSnapshotException(
                    "The snapshot has format " + version + ", and only format " + VERSION + " can be read.");
        }
        return new Snapshot<>(
                in.get("goal").text(),
                in.get("allNodes").flag(),
                decodeScope(in.get("root")),
                in.get("nodes").map(path -> path, this::decodeEntry),
                in.get("deliveries").list(this::decodeDelivery),
                in.get("nodeCount").integer());
    }

    private Object encodeScope(Snapshot.Scope<V> scope) {
        return new Out()
                .put("input", encodeValue.apply(scope.input()))
                .put("worked", scope.worked().toString())
                .time("deadline", scope.deadline())
                .fields;
    }

    private Snapshot.Scope<V> decodeScope(In in) {
        return new Snapshot.Scope<>(
                value(in.get("input")), in.get("worked").parse(Duration::parse), in.time("deadline"));
    }

    private Object encodeEntry(Snapshot.Entry<V> entry) {
        Out out = new Out();
        switch (entry.state()) {
            case Snapshot.Done<V> done -> out.put("state", "done").put("value", encodeValue.apply(done.value()));
            case Snapshot.Waiting<V> waiting ->
                out.put("state", "waiting")
                        .put("handle", encodeValue.apply(waiting.handle()))
                        .time("wakeAt", waiting.wakeAt())
                        .put("usedDeliveries", waiting.usedDeliveries());
            case Snapshot.Retrying<V> retrying -> out.put("state", "retrying").time("retryAt", retrying.retryAt());
            case Snapshot.Following<V> following ->
                out.put("state", "following").put("node", following.node());
            case Snapshot.Calling<V> calling ->
                out.put("state", "calling")
                        .put("graph", calling.graph())
                        .put("each", calling.each())
                        .put("concurrency", calling.concurrency())
                        .map("results", calling.results(), encodeValue)
                        .map("open", calling.open(), this::encodeScope)
                        .list("queued", calling.queued(), encodeValue);
        }
        // Empty lists are written too: a lost field must not pass for a result that was never degraded.
        return out.put("attempt", entry.attempt())
                .time("startedAt", entry.startedAt())
                .list("fallbacks", entry.fallbacks(), SnapshotCodec::encodeFallback)
                .list(
                        "notes",
                        entry.notes(),
                        note -> new Out().put("path", note.path()).put("text", note.text()).fields)
                .fields;
    }

    private Snapshot.Entry<V> decodeEntry(In in) {
        Snapshot.State<V> state = switch (in.get("state").text()) {
            case "done" -> new Snapshot.Done<>(value(in.get("value")));
            case "waiting" ->
                new Snapshot.Waiting<>(
                        value(in.get("handle")),
                        in.time("wakeAt"),
                        in.get("usedDeliveries").list(In::text));
            case "retrying" -> new Snapshot.Retrying<>(in.get("retryAt").parse(Instant::parse));
            case "following" -> new Snapshot.Following<>(in.get("node").text());
            case "calling" ->
                new Snapshot.Calling<>(
                        in.get("graph").text(),
                        in.get("each").flag(),
                        in.get("concurrency").integer(),
                        in.get("results").map(Integer::valueOf, this::value),
                        in.get("open").map(Integer::valueOf, this::decodeScope),
                        in.get("queued").list(this::value));
            default -> throw in.get("state").damaged("is not a known state");
        };
        return new Snapshot.Entry<>(
                state,
                in.get("attempt").integer(),
                in.time("startedAt"),
                in.get("fallbacks").list(SnapshotCodec::decodeFallback),
                in.get("notes")
                        .list(note -> new Outcome.Note(
                                note.get("path").text(), note.get("text").text())));
    }

    private static Object encodeFallback(Outcome.Fallback fallback) {
        RecordedFailure cause = RecordedFailure.of(fallback.cause());
        return new Out()
                .put("path", fallback.path())
                .put("failedPath", fallback.failedPath())
                .put("code", cause.code())
                .put("message", cause.getMessage())
                .fields;
    }

    private static Outcome.Fallback decodeFallback(In in) {
        RecordedFailure cause =
                new RecordedFailure(in.get("code").text(), in.get("message").text());
        return new Outcome.Fallback(in.get("path").text(), in.get("failedPath").text(), cause);
    }

    private Object encodeDelivery(Delivery<V> delivery) {
        Out out = new Out()
                .put("path", delivery.path())
                .put("attempt", delivery.attempt())
                .put("id", delivery.id())
                .time("arrivedAt", delivery.arrivedAt());
        V payload = delivery.payload();
        return (payload == null ? out : out.put("payload", encodeValue.apply(payload))).fields;
    }

    private Delivery<V> decodeDelivery(In in) {
        return new Delivery<>(
                in.get("path").text(),
                in.get("attempt").integer(),
                in.get("id").text(),
                in.has("payload") ? value(in.get("payload")) : null,
                in.get("arrivedAt").parse(Instant::parse));
    }

    private V value(In in) {
        return in.read(() -> decodeValue.apply(in.tree()));
    }

    /** A map being written. */
    private static final class Out {
        final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

        Out put(String name, @Nullable Object value) {
            fields.put(name, value);
            return this;
        }

        Out time(String name, @Nullable Instant time) {
            return time == null ? this : put(name, time.toString());
        }

        <T> Out list(String name, List<T> items, Function<T, @Nullable Object> encode) {
            List<@Nullable Object> encoded = new ArrayList<>();
            items.forEach(item -> encoded.add(encode.apply(item)));
            return put(name, encoded);
        }

        <T> Out map(String name, Map<?, T> items, Function<T, @Nullable Object> encode) {
            Out encoded = new Out();
            items.forEach((key, item) -> encoded.put(String.valueOf(key), encode.apply(item)));
            return put(name, encoded.fields);
        }
    }

    /** A part of the tree being read, and its place for errors. */
    private record In(@Nullable Object tree, String place) {
        boolean has(String name) {
            return fields().containsKey(name);
        }

        In get(String name) {
            In field = new In(fields().get(name), place + "." + name);
            if (!has(name)) {
                throw field.damaged("is missing");
            }
            return field;
        }

        String text() {
            return as(String.class, "text");
        }

        boolean flag() {
            return as(Boolean.class, "true or false");
        }

        int integer() {
            Number number = as(Number.class, "an integer");
            if (number.intValue() != number.doubleValue()) {
                throw damaged("is not an integer");
            }
            return number.intValue();
        }

        @Nullable
        Instant time(String name) {
            return has(name) ? get(name).parse(Instant::parse) : null;
        }

        <T> T parse(Function<String, T> parser) {
            String text = text();
            return read(() -> parser.apply(text));
        }

        <T> List<T> list(Function<In, T> decode) {
            List<T> items = new ArrayList<>();
            for (Object item : as(List.class, "a list")) {
                items.add(decode.apply(new In(item, place + "[" + items.size() + "]")));
            }
            return items;
        }

        <K, T> Map<K, T> map(Function<String, K> parseKey, Function<In, T> decode) {
            Map<K, T> items = new LinkedHashMap<>();
            fields().forEach((key, item) -> {
                String itemPlace = place + "." + key;
                items.put(new In(key, itemPlace).parse(parseKey), decode.apply(new In(item, itemPlace)));
            });
            return items;
        }

        <T> T read(Supplier<T> reader) {
            try {
                return Objects.requireNonNull(reader.get(), "it gave null");
            } catch (RuntimeException e) {
                throw new InvalidSnapshotException(
                        "The snapshot is damaged: " + place + " cannot be read: " + e.getMessage(), e);
            }
        }

        InvalidSnapshotException damaged(String problem) {
            return new InvalidSnapshotException("The snapshot is damaged: " + place + " " + problem + ".");
        }

        private Map<?, ?> fields() {
            return as(Map.class, "a map");
        }

        private <T> T as(Class<T> type, String description) {
            if (tree == null || !type.isInstance(tree)) {
                throw damaged("is not " + description);
            }
            return type.cast(tree);
        }
    }
}
