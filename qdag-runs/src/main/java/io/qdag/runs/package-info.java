/**
 * Durable runs and the shared registry. The engine finds this module by {@code ServiceLoader}; callers use
 * {@code Engine.runs()} and {@code Engine.registry()}. {@code drive} works on runs, {@code store} keeps them,
 * {@code format} says how they are written, and {@code pin} holds them to the graphs that they began with.
 */
@NullMarked
package io.qdag.runs;

import org.jspecify.annotations.NullMarked;
