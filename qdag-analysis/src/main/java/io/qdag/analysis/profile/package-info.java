/**
 * How long nodes take and what they choose, gathered from live runs or from traces. A profile holds the names of
 * graphs and nodes, counts and times: no input, value, SQL or caller.
 */
@NullMarked
package io.qdag.analysis.profile;

import org.jspecify.annotations.NullMarked;
