/** The RESTLI node: Rest.li's protocol 2.0, spoken over an {@code http} source. */
@NullMarked
package io.qdag.http.restli;

import org.jspecify.annotations.NullMarked;
