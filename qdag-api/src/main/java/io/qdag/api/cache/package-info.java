/** The cache tier that several processes share, behind each one's own. */
@NullMarked
package io.qdag.api.cache;

import org.jspecify.annotations.NullMarked;
