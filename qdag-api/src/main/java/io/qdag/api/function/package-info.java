/** Functions that an extension adds to jq. */
@NullMarked
package io.qdag.api.function;

import org.jspecify.annotations.NullMarked;
