/** Durable runs: stored before they are acknowledged, asleep while outside jobs work, and known by an id. */
@NullMarked
package io.qdag.api.runs;

import org.jspecify.annotations.NullMarked;
