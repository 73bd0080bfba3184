package io.qdag.services.runs;

import io.qdag.runs.CrashTest;

class CrashIT extends CrashTest {
    @Override
    protected String newStore() throws Exception {
        return Schemas.newSchema();
    }
}
