package io.qdag.benchmarks.durable;

import com.zaxxer.hikari.HikariDataSource;
import dev.dbos.transact.DBOS;
import dev.dbos.transact.StartWorkflowOptions;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.workflow.Workflow;
import dev.dbos.transact.workflow.WorkflowHandle;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/**
 * The peer: one step to submit, and a message for the callback. The sum needs no step, being deterministic. Its
 * callback is sent as soon as the job is submitted, so it often need not sleep at all, and it learns of the end in memory.
 */
public final class DbosExports implements Exports {
    private static final String TOPIC = "callback";
    /** As many as our store has, and one that listens for notifications. */
    private static final int CONNECTIONS = 17;

    private final Map<String, CountDownLatch> submitted = new ConcurrentHashMap<>();
    private final HikariDataSource pool = new HikariDataSource();
    private final DBOS dbos;
    private final Export workflows;

    /** DBOS calls workflows through a proxy of an interface. */
    public interface Export {
        long total(long base);
    }

    /** The workflow. */
    public final class ExportWorkflow implements Export {
        @Override
        @Workflow
        public long total(long base) {
            String id = Objects.requireNonNull(DBOS.workflowId());
            dbos.runStep(() -> Objects.requireNonNull(submitted.remove(id)).countDown(), "submit");
            return base
                    + dbos.<Number>recv(TOPIC, Duration.ofDays(1)).orElseThrow().longValue();
        }
    }

    DbosExports(String store) {
        pool.setJdbcUrl(store);
        pool.setMaximumPoolSize(CONNECTIONS);
        dbos = new DBOS(DBOSConfig.defaults("exports").withDataSource(pool));
        workflows = dbos.registerProxy(Export.class, new ExportWorkflow());
        dbos.launch();
    }

    @Override
    public long run(long base, long answer) throws InterruptedException {
        String id = UUID.randomUUID().toString();
        var job = new CountDownLatch(1);
        submitted.put(id, job);
        WorkflowHandle<Long, RuntimeException> run =
                dbos.startWorkflow(() -> workflows.total(base), new StartWorkflowOptions(id));
        job.await();
        // With a key, since a service may repeat a callback.
        dbos.send(id, answer, TOPIC, id);
        return run.getResult();
    }

    @Override
    public void close() {
        dbos.close();
        pool.close();
    }
}
