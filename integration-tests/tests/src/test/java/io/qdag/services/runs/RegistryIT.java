package io.qdag.services.runs;

import io.qdag.runs.RegistryTest;
import io.qdag.services.postgres.Postgres;

class RegistryIT extends RegistryTest {
    @Override
    protected String newStore() throws Exception {
        return Postgres.newDatabase();
    }
}
