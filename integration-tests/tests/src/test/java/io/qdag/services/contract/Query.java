package io.qdag.services.contract;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.qdag.api.error.QdagException;
import io.qdag.core.Engine;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A project of one query, to be run with one input after another. */
public record Query(Engine engine) implements AutoCloseable {
    public JsonNode table(Object input) {
        return engine.run("Query", input);
    }

    public JsonNode rows(Object input) {
        return table(input).path("data");
    }

    public List<Integer> ids(Object input) {
        return rows(input).valueStream().map(row -> row.path("id").intValue()).toList();
    }

    public QdagException failure(Object input) {
        return assertThatExceptionOfType(QdagException.class)
                .isThrownBy(() -> table(input))
                .actual();
    }

    @Override
    public void close() {
        engine.close();
    }
}
