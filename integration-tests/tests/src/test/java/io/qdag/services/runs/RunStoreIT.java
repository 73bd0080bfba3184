package io.qdag.services.runs;

import io.qdag.runs.RunStoreTest;

class RunStoreIT extends RunStoreTest {
    @Override
    protected String newStore() throws Exception {
        return Schemas.newSchema();
    }
}
