package io.qdag.bigquery;

import io.qdag.api.sql.SqlQuery;
import io.qdag.api.value.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a source says of all its jobs.
 *
 * @param location empty if BigQuery is to find it; likewise the dataset
 * @param bytesBilled {@link Long#MAX_VALUE} for no limit
 */
record JobSettings(String project, String location, String dataset, long bytesBilled, Map<String, String> labels) {
    /** The body of {@code jobs.insert}. */
    JsonNode job(String jobId, SqlQuery request) {
        ObjectNode job = Json.object();
        ObjectNode reference =
                job.putObject("jobReference").put("projectId", project).put("jobId", jobId);
        if (!location.isEmpty()) {
            reference.put("location", location);
        }
        ObjectNode configuration = job.putObject("configuration");
        labels.forEach(
                (key, value) -> configuration.withObjectProperty("labels").put(key, value));
        ObjectNode query = configuration
                .putObject("query")
                .put("query", request.sql().text())
                .put("useLegacySql", false);
        if (!dataset.isEmpty()) {
            int dot = dataset.lastIndexOf('.');
            query.putObject("defaultDataset")
                    .put("projectId", dot < 0 ? project : dataset.substring(0, dot))
                    .put("datasetId", dataset.substring(dot + 1));
        }
        String own = request.options().get(BigQueryNodeType.BYTES_BILLED);
        long most = own == null ? bytesBilled : Math.min(bytesBilled, Long.parseLong(own));
        if (most != Long.MAX_VALUE) {
            query.put(BigQueryNodeType.BYTES_BILLED, Long.toString(most));
        }
        return job;
    }
}
