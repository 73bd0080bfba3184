package io.qdag.grpc.schema;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import io.qdag.api.error.Suggestions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The services and messages of some {@code .proto} files, by their full names. */
public final class Catalogue {
    private static final String PROTOC = "Make the set with protoc --include_imports --descriptor_set_out=FILE.";

    private final Map<String, FileDescriptor> files = new HashMap<>();
    private final Map<String, ServiceDescriptor> services = new TreeMap<>();
    private final Map<String, Descriptor> messages = new HashMap<>();

    /** Links files, given by name in any order. */
    Catalogue(Map<String, FileDescriptorProto> unlinked) {
        unlinked.keySet().forEach(name -> link(name, unlinked, new HashSet<>()));
    }

    public static Catalogue read(Path descriptorSet) {
        var unlinked = new LinkedHashMap<String, FileDescriptorProto>();
        try {
            FileDescriptorSet.parseFrom(Files.readAllBytes(descriptorSet))
                    .getFileList()
                    .forEach(file -> unlinked.put(file.getName(), file));
        } catch (IOException _) {
            throw new SchemaException(
                    "'" + descriptorSet.getFileName() + "' cannot be read as a descriptor set.", PROTOC);
        }
        return new Catalogue(unlinked);
    }

    /** A method that takes one request. */
    public MethodDescriptor method(MethodName name) {
        ServiceDescriptor service = services.get(name.service());
        if (service == null) {
            throw noService(name.service(), services.keySet());
        }
        MethodDescriptor method = service.findMethodByName(name.method());
        if (method == null) {
            throw new SchemaException(
                    "The service " + name.service() + " has no method '" + name.method() + "'.",
                    Suggestions.hint(
                            name.method(),
                            service.getMethods().stream()
                                    .map(MethodDescriptor::getName)
                                    .toList()));
        }
        if (method.isClientStreaming()) {
            throw new SchemaException(
                    "The method " + name + " takes a stream of requests, and a node sends one.", null);
        }
        return method;
    }

    public Descriptor message(String name) {
        Descriptor message = messages.get(name);
        if (message == null) {
            throw new SchemaException("The message type '" + name + "' is not known.", null);
        }
        return message;
    }

    static SchemaException noService(String name, Collection<String> known) {
        return new SchemaException(
                "There is no service or type '" + name + "'.",
                known.stream()
                        .filter(full -> full.endsWith("." + name))
                        .findFirst()
                        .map(full -> "Did you mean '" + full + "'?")
                        .orElseGet(() -> Suggestions.hint(name, known)));
    }

    private FileDescriptor link(String name, Map<String, FileDescriptorProto> unlinked, Set<String> entered) {
        FileDescriptor file = files.get(name);
        if (file != null) {
            return file;
        }
        FileDescriptorProto proto = unlinked.get(name);
        if (proto == null) {
            throw new SchemaException("The descriptors import '" + name + "' but do not hold it.", PROTOC);
        }
        if (!entered.add(name)) {
            throw new SchemaException("'" + name + "' imports itself.", null);
        }
        try {
            file = FileDescriptor.buildFrom(
                    proto,
                    proto.getDependencyList().stream()
                            .map(imported -> link(imported, unlinked, entered))
                            .toArray(FileDescriptor[]::new));
        } catch (DescriptorValidationException failure) {
            throw new SchemaException("The descriptor of '" + name + "' is not valid: " + failure.getMessage(), null);
        }
        files.put(name, file);
        file.getServices().forEach(service -> services.put(service.getFullName(), service));
        file.getMessageTypes().forEach(this::add);
        return file;
    }

    private void add(Descriptor message) {
        messages.put(message.getFullName(), message);
        message.getNestedTypes().forEach(this::add);
    }
}
