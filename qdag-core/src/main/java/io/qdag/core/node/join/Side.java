package io.qdag.core.node.join;

import io.qdag.api.value.Table;

/** One table of a join, under its node's name. */
record Side(String name, Table table) {}
