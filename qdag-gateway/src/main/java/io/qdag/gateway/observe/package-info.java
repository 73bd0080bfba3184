/** Prometheus metrics and OpenTelemetry spans. */
@NullMarked
package io.qdag.gateway.observe;

import org.jspecify.annotations.NullMarked;
