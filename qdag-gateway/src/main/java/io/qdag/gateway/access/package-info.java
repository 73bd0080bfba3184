/** Who is calling, and what they may know of. */
@NullMarked
package io.qdag.gateway.access;

import org.jspecify.annotations.NullMarked;
