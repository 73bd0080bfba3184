package io.qdag.services.runs;

import io.qdag.runs.CrashTest;
import io.qdag.services.postgres.Postgres;

class CrashIT extends CrashTest {
    @Override
    protected String newStore() throws Exception {
        return Postgres.newDatabase();
    }
}
