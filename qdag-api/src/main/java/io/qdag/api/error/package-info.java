/** What went wrong, where, and whose fault it is. */
@NullMarked
package io.qdag.api.error;

import org.jspecify.annotations.NullMarked;
