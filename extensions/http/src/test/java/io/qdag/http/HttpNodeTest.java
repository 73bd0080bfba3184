package io.qdag.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.RunRequest;
import io.qdag.api.error.ErrorCode;
import io.qdag.core.Engine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpNodeTest extends ServiceSpec {
    HttpNodeTest() {
        super("HTTP");
    }

    @Test
    void theReplyIsTheValueWithEveryDigit() {
        String reply =
                "{\"id\":9007199254740993,\"huge\":123456789012345678901234567890,\"price\":0.10,\"name\":\"Zoë\"}";
        service.answers(reply);
        assertThat(run("path: /things")).hasToString(reply);
        assertThat(service.targets()).containsExactly("/api/things");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "a/b"               | a%2Fb
            "a b+c"             | a%20b%2Bc
            "x?admin=1#y"       | x%3Fadmin%3D1%23y
            "%2e%2e"            | %252e%252e
            "é"                 | %C3%A9
            "a..b"              | a..b
            "{{.id}}"           | %7B%7B.id%7D%7D
            9007199254740993    | 9007199254740993
            1e3                 | 1000
            ["a,b", null, 2]    | a%2Cb,2
            """)
    void aValueStaysInItsSegment(String value, String sent) {
        run("path: /things/{{ .id }}/parts", "{\"id\": " + value + "}");
        assertThat(service.targets()).containsExactly("/api/things/" + sent + "/parts");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"..\"",
                "\".\"",
                "\"../x\"",
                "\"a/../b\"",
                "\"..\\\\x\"",
                "\"..;\"",
                "\"\"",
                "null",
                "[]",
                "{}",
                "\"\\ud800\""
            })
    void aValueThatWouldNameAnotherResourceIsRefused(String value) {
        assertThat(failure("path: /things/{{.id}}", "{\"id\": " + value + "}").code())
                .isEqualTo(ErrorCode.INVALID_VALUE);
        assertThat(service.calls).isEmpty();
    }

    @Test
    void aPathIsTakenAsPeopleTypeIt() {
        run("path: 'größe 1/a%20b/100%/{{ {a: \"}}\"} | .a }}'");
        run("path: '{{\"@x\"}}'");
        run("method: get");
        assertThat(service.targets())
                .containsExactly("/api/gr%C3%B6%C3%9Fe%201/a%20b/100%25/%7D%7D", "/api/%40x", "/api");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            path: http://127.0.0.1/x | cannot name a host
            path: /a/../b            | '..'
            path: /a?b=1             | cannot hold '?'
            path: /a/{{ .x           | never closed
            path: /a/{{! .x }}       | Only SQL
            path: /a/{{ $nothing }}  | no node or variable
            body: '1'                | A GET has no body
            idempotent: false        | repeat any GET
            """)
    void mistakesAreFoundAtLoad(String fields, String message) {
        assertThat(problem(fields)).contains(message);
    }

    @Test
    void aQueryRepeatsArraysAndLeavesOutNulls() {
        run(
                "query: '{id: [1, null, \"a&b=c\"], none: null, on: true, \"a b\": \"\", half: (5 / 2), two: (2.5 - 0.5)}'");
        assertThat(service.targets()).containsExactly("/api?id=1&id=a%26b%3Dc&on=true&a%20b=&half=2.5&two=2");
    }

    @Test
    void anEmptyListNeverBecomesNoFilter() {
        assertThat(failure("query: '{id: []}'").summary()).contains("'id' is an empty list");
        assertThat(service.calls).isEmpty();
    }

    @Test
    void aBodyIsSentAsJson() {
        service.answers(call -> call.reply(204, ""));
        assertThat(run("method: PUT\nbody: {id: .id, name: '\"é\"'}", "{\"id\": 9007199254740993}")
                        .isNull())
                .isTrue();
        var call = service.calls.getFirst();
        assertThat(call.method()).isEqualTo("PUT");
        assertThat(call.body()).isEqualTo("{\"id\":9007199254740993,\"name\":\"é\"}");
        assertThat(call.headers().get("Content-Type")).containsExactly("application/json");
    }

    @Test
    void onePageOfSeveralNeverPassesForTheWhole() {
        service.answers(call -> {
            if (call.target().endsWith("page=2")) {
                call.reply(200, "[3]", "Link", "<?page=1>; rel=\"prev\"");
            } else {
                call.reply(200, "[1,2]", "Link", "<?page=9>; rel=last, <?page=2>; title=\"x\"; rel=\"next\"");
            }
        });
        assertThat(failure("path: /things").code()).isEqualTo(ErrorCode.INCOMPLETE_REPLY);
        assertThat(run("path: /things\npages: first")).hasToString("[1,2]");
        assertThat(run("path: /things\npages: all")).hasToString("[1,2,3]");
        assertThat(service.targets()).endsWith("/api/things?page=2");
    }

    @Test
    void pagesThatLeadInACircleFail() {
        service.answers(call -> call.reply(200, "[1]", "Link", "</api/things>; rel=next"));
        assertThat(failure("path: /things\npages: all").summary()).contains("circle");
    }

    @Test
    void onlyCallsThatCannotWriteAreCached() {
        projectSettings = "caches: [{name: all, match: '*/*/*', ttl: 60s}]";
        for (String fields :
                List.of("path: /get", "path: /post\nmethod: POST", "path: /search\nmethod: POST\nidempotent: true")) {
            try (Engine engine = builder(fields).build()) {
                engine.execute(RunRequest.of("G"));
                engine.execute(RunRequest.of("G"));
            }
        }
        assertThat(service.targets()).containsExactly("/api/get", "/api/post", "/api/post", "/api/search");
    }
}
