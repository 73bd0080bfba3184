/** What the engine asks of {@code qdag-runs}, which it loads only when a run or the registry needs the store. */
@NullMarked
package io.qdag.core.durable;

import org.jspecify.annotations.NullMarked;
