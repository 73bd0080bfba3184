package io.qdag.grpc.message;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.TypeRegistry;
import com.google.protobuf.UninitializedMessageException;
import com.google.protobuf.util.JsonFormat;
import io.qdag.api.value.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** JSON as a message, by protobuf's own mapping. */
public final class RequestEncoder {
    private static final String TYPE_URL = "type.googleapis.com/";
    private static final Set<String> TAKE_ARRAYS = Set.of("google.protobuf.Value", "google.protobuf.ListValue");

    private RequestEncoder() {}

    /**
     * Encodes a request.
     *
     * @param types finds the type of an {@code Any} by its full name
     * @throws InvalidProtocolBufferException if a field is unknown, or a value does not fit its field
     */
    public static ByteString encode(JsonNode request, Descriptor type, Function<String, Descriptor> types)
            throws InvalidProtocolBufferException {
        TypeRegistry.Builder packed = TypeRegistry.newBuilder().add(type);
        for (JsonNode url : request.findValues("@type")) {
            if (url.asString("").startsWith(TYPE_URL)) {
                packed.add(types.apply(url.stringValue().substring(TYPE_URL.length())));
            }
        }
        refuseStrayArrays(request, type);
        String text = Json.write(request);
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
            throw new InvalidProtocolBufferException("Text with half of a surrogate pair cannot be sent.");
        }
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        JsonFormat.parser().usingTypeRegistry(packed.build()).merge(text, message);
        try {
            return message.build().toByteString();
        } catch (UninitializedMessageException incomplete) {
            throw incomplete.asInvalidProtocolBufferException();
        }
    }

    /**
     * The parser takes {@code ["a"]} for {@code "a"}, so a graph would work until the day that its list had two items.
     */
    private static void refuseStrayArrays(JsonNode message, Descriptor type) throws InvalidProtocolBufferException {
        if (ReplyDecoder.hasOwnForm(type)) {
            return;
        }
        for (FieldDescriptor field : type.getFields()) {
            JsonNode given = message.path(message.has(field.getName()) ? field.getName() : field.getJsonName());
            FieldDescriptor kind = field.isMapField() ? field.getMessageType().findFieldByName("value") : field;
            Descriptor inner = kind.getJavaType() == FieldDescriptor.JavaType.MESSAGE ? kind.getMessageType() : null;
            for (JsonNode value : field.isRepeated() ? given : List.of(given)) {
                if (value.isArray() && (inner == null || !TAKE_ARRAYS.contains(inner.getFullName()))) {
                    throw new InvalidProtocolBufferException(
                            field.getFullName() + " was given an array for one value.");
                }
                if (inner != null && value.isObject()) {
                    refuseStrayArrays(value, inner);
                }
            }
        }
    }
}
