package io.qdag.api.sql;

import io.qdag.api.node.Dependency;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.NodeSpec;
import java.util.List;

/** Compiled SQL with placeholders. */
public interface SqlTemplate {
    BoundSql bind(Inputs inputs);

    /** The nodes that {@link NodeSpec#localSql} found named as tables; none for a source's template. */
    List<Dependency> tables();
}
