package io.qdag.services.pinot;

import io.qdag.services.contract.SqlSourceContract;
import java.io.IOException;
import java.util.Map;

/** PINOT nodes on a {@code duckdb} source. */
class StandInContractIT extends SqlSourceContract {
    @Override
    protected Map<String, ?> source(String sql) throws IOException {
        return Tables.onDuckDb(sql);
    }

    @Override
    protected String nodeType() {
        return "PINOT";
    }

    @Override
    protected String slowSql() {
        return "SELECT max(hash(id, range)) AS n FROM texts, range(1000000000000)";
    }
}
