package io.qdag.testkit.file;

import io.qdag.api.definition.Field;
import io.qdag.api.definition.Shape;
import io.qdag.api.definition.Shape.Plain;
import io.qdag.api.error.ErrorCode;
import java.util.List;
import java.util.stream.Stream;

/** The fields of a test file. The reader and the editors' schema both take them from here. */
public final class TestFields {
    private static final Shape ERROR_CODE =
            new Shape.Choice(Stream.of(ErrorCode.values()).map(ErrorCode::name).toList());

    private static final Shape FAILURE = new Shape.Either(
            Plain.TEXT,
            Shape.mapping(
                    Field.required("message", Plain.TEXT, "What the failure says."),
                    Field.optional("code", ERROR_CODE, "Its code; SOURCE_FAILED by default."),
                    Field.optional("times", Plain.COUNT, "Makes it transient: only so many attempts fail.")));

    private static final Shape ERROR = new Shape.Either(
            Plain.TEXT,
            Shape.mapping(
                    Field.optional("code", ERROR_CODE, "The error's code."),
                    Field.optional("node", Plain.TEXT, "The path of the node that fails."),
                    Field.optional("message", Plain.TEXT, "A part of the message.")));

    private static final List<Field> SHARED = List.of(
            Field.optional("input", Plain.ANY, "The graph's input."),
            Field.optional("principal", new Shape.MapOf(Plain.ANY), "The caller's claims."),
            Field.optional("now", Plain.TEXT, "What 'now' gives, such as 2024-03-01T00:00:00Z or 2024-03-01."),
            Field.optional(
                    "mocks",
                    new Shape.MapOf(Plain.ANY),
                    "By node path, the node's value. Rows stand for a table, and {$jq: e} is computed."),
            Field.optional(
                    "tables",
                    new Shape.MapOf(Plain.ANY),
                    "By table name, rows or a file, on which the query nodes really run their SQL."),
            Field.optional("ordered", Plain.FLAG, "Whether the order of rows matters; true by default."),
            Field.optional("tolerance", Plain.NUMBER, "How far a number may be from the expected one; 0 by default."));

    private static final List<Field> OWN = List.of(
            Field.required("name", Plain.TEXT, "The behaviour that the case shows."),
            Field.optional("description", Plain.TEXT, "More about it."),
            Field.optional("node", Plain.TEXT, "The node to evaluate in place of the graph's target."),
            Field.optional("failures", new Shape.MapOf(FAILURE), "By node path, a fault to inject."),
            Field.optional("expect", Plain.ANY, "The result. Rows are compared with a table's data."),
            Field.optional("expectError", ERROR, "The run must fail, with this code or this text in its message."),
            Field.optional("expectNodes", new Shape.MapOf(Plain.ANY), "By node path, the value that it must have."),
            Field.optional(
                    "expectRequests",
                    new Shape.MapOf(Shape.oneOrMore(Plain.TEXT)),
                    "By node path, text that its bound SQL or other request must hold."),
            Field.optional("expectSkipped", Shape.oneOrMore(Plain.TEXT), "Nodes that must not run."),
            Field.optional(
                    "expectDegraded", Shape.oneOrMore(Plain.TEXT), "All the nodes that fall back; [] if none may."));

    /** The fields of the file itself. */
    public static final List<Field> FILE = List.of(
            Field.required("graph", Plain.TEXT, "The name of the graph under test."),
            Field.optional("description", Plain.TEXT, "What the file covers."),
            Field.optional(
                    "defaults",
                    new Shape.Mapping(SHARED),
                    "What every case starts from. A case's mocks and tables are added to these."),
            Field.required(
                    "cases",
                    new Shape.ListOf(new Shape.Mapping(
                            Stream.concat(OWN.stream(), SHARED.stream()).toList())),
                    "The runs to make, each with what it must give."));

    /** The form of a whole test file. */
    public static final Shape SHAPE = new Shape.Mapping(FILE);

    private TestFields() {}
}
