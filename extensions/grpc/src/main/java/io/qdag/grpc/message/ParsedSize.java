package io.qdag.grpc.message;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;

/** Estimates the heap that a message will take once parsed, which for many small ones is 100 times their bytes. */
final class ParsedSize {
    private static final int MESSAGE = 160;
    private static final int FIELD = 56;
    private static final int BOXED_NUMBER = 24;
    private static final int MOST_DEPTH = 100;

    private ParsedSize() {}

    static long of(ByteString bytes, Descriptor type) throws IOException {
        return 2L * bytes.size() + of(bytes.newCodedInput(), type, 0);
    }

    private static long of(CodedInputStream input, Descriptor type, int depth) throws IOException {
        if (depth > MOST_DEPTH) {
            throw new InvalidProtocolBufferException("Messages are nested more than " + MOST_DEPTH + " deep.");
        }
        long size = MESSAGE;
        for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
            size += FIELD;
            FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            if (field == null || WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                input.skipField(tag);
            } else if (field.getType() == FieldDescriptor.Type.MESSAGE) {
                int outer = input.pushLimit(input.readRawVarint32());
                size += of(input, field.getMessageType(), depth + 1);
                input.popLimit(outer);
            } else {
                int length = input.readRawVarint32();
                input.skipRawBytes(length);
                size += field.isPackable() ? (long) length / leastBytes(field) * BOXED_NUMBER : 0;
            }
        }
        return size;
    }

    private static int leastBytes(FieldDescriptor field) {
        return switch (field.getLiteType().getWireType()) {
            case WireFormat.WIRETYPE_FIXED64 -> Long.BYTES;
            case WireFormat.WIRETYPE_FIXED32 -> Integer.BYTES;
            default -> 1;
        };
    }
}
