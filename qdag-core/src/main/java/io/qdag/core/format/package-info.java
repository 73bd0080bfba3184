/** Results as text: aligned tables, CSV and JSON. */
@NullMarked
package io.qdag.core.format;

import org.jspecify.annotations.NullMarked;
