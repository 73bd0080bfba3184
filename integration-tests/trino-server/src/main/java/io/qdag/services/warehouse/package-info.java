/** The Trino server of the services tests. */
@NullMarked
package io.qdag.services.warehouse;

import org.jspecify.annotations.NullMarked;
