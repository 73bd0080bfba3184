package io.qdag.services.runs;

import io.qdag.runs.RunStoreTest;
import io.qdag.services.postgres.Postgres;

class RunStoreIT extends RunStoreTest {
    @Override
    protected String newStore() throws Exception {
        return Postgres.newDatabase();
    }
}
