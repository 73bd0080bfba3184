package io.qdag.services.runs;

import io.qdag.runs.RegistryTest;

class RegistryIT extends RegistryTest {
    @Override
    protected String newStore() throws Exception {
        return Schemas.newSchema();
    }
}
