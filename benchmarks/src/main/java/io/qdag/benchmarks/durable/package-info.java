/** A run that sleeps on a job and is woken by a callback, on PostgreSQL, beside DBOS Transact. */
@NullMarked
package io.qdag.benchmarks.durable;

import org.jspecify.annotations.NullMarked;
