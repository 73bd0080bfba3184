/** Reads a broker's reply: whether it is whole, and its rows as exact values. Internal. */
@NullMarked
package io.qdag.pinot.reply;

import org.jspecify.annotations.NullMarked;
