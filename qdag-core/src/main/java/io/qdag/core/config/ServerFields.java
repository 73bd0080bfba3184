package io.qdag.core.config;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;

/** The {@code server} section, which the gateway reads. It is declared here so that every command can check it. */
final class ServerFields {
    private static final Field ALLOW = Field.optional(
            "allow", Shape.oneOrMore(Shape.Plain.TEXT), "The graphs that it may run, with * as a wildcard.");

    static final Shape SHAPE = Shape.mapping(
            Field.optional(
                    "publicUrl",
                    Shape.Plain.TEXT,
                    "Where callbacks reach the gateway; by default the listening address."),
            Field.optional(
                    "apiKeys",
                    new Shape.ListOf(Shape.mapping(
                            Field.required("key", Shape.Plain.TEXT, "The secret that the caller sends."),
                            Field.required("principal", Shape.Plain.ANY, "The caller's claims, with an id."),
                            ALLOW,
                            Field.optional("admin", Shape.Plain.FLAG, "Whether it may do and see everything."))),
                    "Callers with fixed keys."),
            Field.optional(
                    "jwt",
                    Shape.mapping(
                            Field.required("issuer", Shape.Plain.TEXT, "The token's iss."),
                            Field.required("audience", Shape.Plain.TEXT, "The token's aud."),
                            Field.required("jwksUrl", Shape.Plain.TEXT, "Where the issuer publishes its keys."),
                            ALLOW),
                    "Callers with tokens from an identity provider."));

    private ServerFields() {}
}
