package io.qdag.api.sql;

import io.qdag.api.node.Dependency;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.NodeSpec;
import java.util.List;
import java.util.Optional;

/** Compiled SQL with placeholders. */
public interface SqlTemplate {
    BoundSql bind(Inputs inputs);

    /** The nodes that {@link NodeSpec#localSql} found named as tables; none for a source's template. */
    List<Dependency> tables();

    /** The statement with a stand-in for each placeholder, to check its syntax at load; none if it has fragments. */
    Optional<String> outline();
}
