/** Starts the real Pinot that the services tests query. */
@NullMarked
package io.qdag.services.cluster;

import org.jspecify.annotations.NullMarked;
