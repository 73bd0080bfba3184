/** The endpoints, one class for each group. */
@NullMarked
package io.qdag.gateway.route;

import org.jspecify.annotations.NullMarked;
