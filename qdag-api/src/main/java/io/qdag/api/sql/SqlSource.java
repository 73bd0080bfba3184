package io.qdag.api.sql;

import io.qdag.api.source.Source;
import io.qdag.api.value.Table;

/** A source that answers SQL with a {@link Table}. */
public interface SqlSource extends Source<SqlQuery> {
    SqlDialect dialect();

    @Override
    default Class<SqlQuery> requestType() {
        return SqlQuery.class;
    }
}
