/** Turns bound SQL into what Pinot must be asked, so that its answer is the one that the SQL means. Internal. */
@NullMarked
package io.qdag.pinot.statement;

import org.jspecify.annotations.NullMarked;
