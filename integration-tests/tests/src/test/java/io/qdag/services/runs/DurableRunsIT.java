package io.qdag.services.runs;

import io.qdag.runs.DurableRunsTest;

class DurableRunsIT extends DurableRunsTest {
    @Override
    protected String newStore() throws Exception {
        return Schemas.newSchema();
    }
}
