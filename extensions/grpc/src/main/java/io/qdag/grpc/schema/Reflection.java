package io.qdag.grpc.schema;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.InvalidProtocolBufferException;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.grpc.reflection.v1.ServiceResponse;
import io.grpc.stub.ClientCalls;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Asks a server for its types. Answers are kept only for a while, so that a new version of the server is noticed.
 * Callers that miss together each ask, on their own deadline and credentials, so that none fails for another.
 */
public final class Reflection {
    private static final Duration KEPT_FOR = Duration.ofMinutes(1);
    private static final int MOST_FILES = 2000;

    /** A server may offer either. Their messages are the same. */
    private static final List<String> VERSIONS = List.of("v1", "v1alpha");

    private final InstantSource clock;
    private final Map<String, Kept> bySymbol = new ConcurrentHashMap<>();

    private record Kept(Catalogue catalogue, Instant until) {}

    public Reflection(InstantSource clock) {
        this.clock = clock;
    }

    /** The file that declares a service or message, with all that it imports. */
    public Catalogue catalogueOf(String symbol, Channel channel, CallOptions options) {
        Kept kept = bySymbol.get(symbol);
        if (kept == null || clock.instant().isAfter(kept.until())) {
            kept = new Kept(
                    fetch(symbol, request -> ask(request, channel, options)),
                    clock.instant().plus(KEPT_FOR));
            bySymbol.put(symbol, kept);
        }
        return kept.catalogue();
    }

    private static Catalogue fetch(
            String symbol, Function<ServerReflectionRequest.Builder, ServerReflectionResponse> server) {
        ServerReflectionResponse answer =
                server.apply(ServerReflectionRequest.newBuilder().setFileContainingSymbol(symbol));
        if (answer.hasErrorResponse()) {
            throw Catalogue.noService(
                    symbol,
                    server
                            .apply(ServerReflectionRequest.newBuilder().setListServices(""))
                            .getListServicesResponse()
                            .getServiceList()
                            .stream()
                            .map(ServiceResponse::getName)
                            .toList());
        }
        var files = new LinkedHashMap<String, FileDescriptorProto>();
        var imports = new ArrayDeque<String>();
        var asked = new HashSet<String>();
        collect(answer, files, imports);
        while (!imports.isEmpty() && asked.size() < MOST_FILES) {
            String name = imports.pop();
            if (!files.containsKey(name) && asked.add(name)) {
                collect(server.apply(ServerReflectionRequest.newBuilder().setFileByFilename(name)), files, imports);
            }
        }
        return new Catalogue(files);
    }

    private static void collect(
            ServerReflectionResponse answer, Map<String, FileDescriptorProto> files, Deque<String> imports) {
        for (ByteString bytes : answer.getFileDescriptorResponse().getFileDescriptorProtoList()) {
            try {
                FileDescriptorProto file = FileDescriptorProto.parseFrom(bytes);
                if (files.putIfAbsent(file.getName(), file) == null) {
                    imports.addAll(file.getDependencyList());
                }
            } catch (InvalidProtocolBufferException _) {
                throw new SchemaException("The server's reflection sent something other than a descriptor.", null);
            }
        }
    }

    /** A stream of one question and one answer is, on the wire, a unary call. */
    private static ServerReflectionResponse ask(
            ServerReflectionRequest.Builder request, Channel channel, CallOptions options) {
        for (String version : VERSIONS) {
            var method = ServerReflectionGrpc.getServerReflectionInfoMethod().toBuilder()
                    .setType(MethodDescriptor.MethodType.UNARY)
                    .setFullMethodName("grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo")
                    .build();
            try {
                return ClientCalls.blockingUnaryCall(channel, method, options, request.build());
            } catch (StatusRuntimeException failure) {
                if (failure.getStatus().getCode() != Status.Code.UNIMPLEMENTED) {
                    throw failure;
                }
            }
        }
        throw new SchemaException(
                "The server does not offer reflection.",
                "Give the source descriptors: FILE, from protoc --include_imports --descriptor_set_out=FILE.");
    }
}
