package io.qdag.services.runs;

import io.qdag.runs.DurableRunsTest;
import io.qdag.services.postgres.Postgres;

class DurableRunsIT extends DurableRunsTest {
    @Override
    protected String newStore() throws Exception {
        return Postgres.newDatabase();
    }
}
