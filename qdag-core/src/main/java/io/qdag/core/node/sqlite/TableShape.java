package io.qdag.core.node.sqlite;

import io.qdag.api.value.Column;
import java.util.List;

/**
 * What a table's definition depends on.
 *
 * @param shapeless whether it came from {@code []}, and so has whatever columns the query names
 */
record TableShape(String name, List<Column> columns, boolean shapeless, List<String> primaryKey) {}
