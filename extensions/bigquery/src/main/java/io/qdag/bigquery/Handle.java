package io.qdag.bigquery;

import io.qdag.api.source.JobSource;
import io.qdag.api.value.Json;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * All that is kept of a running job, besides its id.
 *
 * @param location where BigQuery said that it runs; empty if it did not say
 * @param looks how often it has been looked at
 * @param misses how many of the latest looks, in a row, got no answer
 */
record Handle(String location, int looks, int misses) {
    private static final Duration FIRST_WAIT = Duration.ofMillis(500);
    private static final double GROWTH = 1.2;

    static Handle of(JsonNode json) {
        return new Handle(
                json.required("location").stringValue(),
                json.required("looks").intValue(),
                json.required("misses").intValue());
    }

    /** The next wait grows with the time waited so far, which bounds both the lateness and the number of looks. */
    JobSource.Progress.Running running(boolean missed, Duration longestWait) {
        var wait = Duration.ofMillis((long) (FIRST_WAIT.toMillis() * Math.pow(GROWTH, looks)));
        return new JobSource.Progress.Running(
                Json.object().put("location", location).put("looks", looks + 1).put("misses", missed ? misses + 1 : 0),
                Collections.min(List.of(wait, longestWait)));
    }
}
