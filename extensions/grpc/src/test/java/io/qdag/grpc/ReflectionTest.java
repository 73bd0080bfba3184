package io.qdag.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.qdag.grpc.schema.Catalogue;
import io.qdag.grpc.schema.Reflection;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ReflectionTest {
    @Test
    void typesAreAskedForAgainOnlyAfterAMinute() {
        var now = new AtomicReference<>(Instant.EPOCH);
        var reflection = new Reflection(now::get);
        try (var server = new ShopServer(ProtoReflectionServiceV1.newInstance())) {
            ManagedChannel channel = Grpc.newChannelBuilder(server.target(), InsecureChannelCredentials.create())
                    .build();
            try {
                Supplier<Catalogue> types = () -> reflection.catalogueOf("shop.Shop", channel, CallOptions.DEFAULT);
                Catalogue first = types.get();
                now.set(Instant.ofEpochSecond(59));
                assertThat(types.get()).isSameAs(first);
                now.set(Instant.ofEpochSecond(61));
                assertThat(types.get()).isNotSameAs(first);
            } finally {
                channel.shutdownNow();
            }
        }
    }
}
