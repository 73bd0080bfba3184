package io.qdag.testkit.run;

import io.qdag.api.error.ErrorCode;
import io.qdag.api.error.QdagException;
import io.qdag.api.node.Workload;
import io.qdag.api.source.Reply;
import io.qdag.api.source.SourceCall;
import io.qdag.api.sql.SqlDialect;
import io.qdag.api.sql.SqlQuery;
import io.qdag.api.sql.SqlSource;
import io.qdag.duckdb.database.Database;
import java.util.Set;

/**
 * Takes every source's place in a test's engine, so that no secret, file or driver is needed and nothing can be
 * contacted. SQL is bound for DuckDB, where a case's tables are.
 */
public final class AbsentSource implements SqlSource {
    @Override
    public Set<String> nodeTypes() {
        return Set.of();
    }

    @Override
    public boolean serves(String nodeType) {
        return true;
    }

    @Override
    public SqlDialect dialect() {
        return Database.DIALECT;
    }

    @Override
    public Workload workload() {
        return Workload.NATIVE;
    }

    @Override
    public Reply send(SqlQuery request, SourceCall call) {
        throw new QdagException(ErrorCode.SOURCE_UNAVAILABLE, "A test contacts no source.");
    }
}
