package io.qdag.grpc.schema;

/** A method, under the full name of its service. */
public record MethodName(String service, String method) {
    @Override
    public String toString() {
        return service + "/" + method;
    }
}
