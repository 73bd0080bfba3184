/** What jq's operators mean on Jackson trees, and the meter that all such work answers to. */
@NullMarked
package io.qdag.jq.value;

import org.jspecify.annotations.NullMarked;
