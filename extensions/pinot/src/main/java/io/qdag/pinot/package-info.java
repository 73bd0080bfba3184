/**
 * The PINOT node and the {@code pinot} source. A query is rewritten so that Pinot answers what its SQL says
 * ({@code statement}), sent to a broker ({@code broker}), and its reply checked and decoded ({@code reply}).
 */
@NullMarked
package io.qdag.pinot;

import org.jspecify.annotations.NullMarked;
