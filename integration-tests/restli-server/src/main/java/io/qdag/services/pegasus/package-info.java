/** A real Rest.li server, for the RESTLI node's tests. */
@NullMarked
package io.qdag.services.pegasus;

import org.jspecify.annotations.NullMarked;
