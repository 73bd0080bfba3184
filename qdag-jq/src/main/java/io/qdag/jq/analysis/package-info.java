/** What can be known of a program without running it. */
@NullMarked
package io.qdag.jq.analysis;

import org.jspecify.annotations.NullMarked;
