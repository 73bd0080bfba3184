package io.qdag.bigquery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.NoCredentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.DataFormatOptions;
import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatus;
import com.google.cloud.bigquery.QueryJobConfiguration;
import io.qdag.api.sql.BoundSql;
import io.qdag.api.sql.SqlQuery;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Google's client, against the loopback server: so the other tests do not merely agree with themselves. */
class OfficialClientTest {
    private static final JobId ID = JobId.newBuilder()
            .setProject("acme")
            .setJob("one")
            .setLocation(LoopbackBigQuery.LOCATION)
            .build();

    private LoopbackBigQuery server;
    private BigQuery client;

    @BeforeEach
    void connect() throws IOException {
        server = new LoopbackBigQuery();
        // Without any one of the first three, the client would go looking for this machine's cloud account.
        client = BigQueryOptions.newBuilder()
                .setCredentials(NoCredentials.getInstance())
                .setProjectId("acme")
                .setHost(server.url())
                .setDataFormatOptions(
                        DataFormatOptions.newBuilder().useInt64Timestamp(true).build())
                .build()
                .getService();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void itReadsTheSameValuesFromTheSamePages() throws InterruptedException {
        server.yields(LoopbackBigQuery.ALL_FIELDS, LoopbackBigQuery.ALL_ROWS);
        FieldValueList row = submit().getQueryResults().iterateAll().iterator().next();

        assertThat(row.get("i").getLongValue()).isEqualTo(9007199254740993L);
        assertThat(row.get("n").getNumericValue()).isEqualByComparingTo("12345678901234567890.123456789012");
        assertThat(row.get("y").getBytesValue()).containsExactly(0xCA, 0xFE);
        assertThat(row.get("ts").getTimestampInstant()).isEqualTo("1969-12-31T23:59:59.999999Z");
        assertThat(row.get("r")
                        .getRepeatedValue()
                        .getFirst()
                        .getRecordValue()
                        .get(0)
                        .getLongValue())
                .isEqualTo(7);

        server.yields("[{\"name\": \"n\", \"type\": \"INTEGER\"}]", "[[\"1\"], [\"2\"], [\"3\"]]");
        assertThat(client.getJob(ID).getQueryResults().iterateAll())
                .extracting(values -> values.get("n").getLongValue())
                .containsExactly(1L, 2L, 3L);
    }

    @Test
    void itSeesAJobRunRefuseItsIdAndStop() {
        server.running.set(100);

        assertThat(submit().getStatus().getState()).isEqualTo(JobStatus.State.RUNNING);
        assertThatThrownBy(this::submit)
                .isInstanceOfSatisfying(
                        BigQueryException.class,
                        refusal -> assertThat(refusal.getReason()).isEqualTo("duplicate"));
        assertThat(client.cancel(ID)).isTrue();
        assertThat(client.getJob(ID).getStatus().getError().getReason()).isEqualTo("stopped");
    }

    @Test
    void ourRequestIsTheOneThatItSends() {
        client.create(JobInfo.of(
                ID,
                QueryJobConfiguration.newBuilder("SELECT 1")
                        .setDefaultDataset("events")
                        .setMaximumBytesBilled(1024L)
                        .setLabels(Map.of("team", "growth"))
                        .build()));
        JsonNode ours = new JobSettings("acme", LoopbackBigQuery.LOCATION, "events", 1024, Map.of("team", "growth"))
                .job("one", SqlQuery.of("BIGQUERY", BoundSql.of("SELECT 1")));

        assertThat(ours).isEqualTo(server.onlyJob());
    }

    private Job submit() {
        return client.create(JobInfo.of(ID, QueryJobConfiguration.of("SELECT 1")));
    }
}
