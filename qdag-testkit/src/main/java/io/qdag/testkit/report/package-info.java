/** Results of many cases, summed up for people and for build servers. */
@NullMarked
package io.qdag.testkit.report;

import org.jspecify.annotations.NullMarked;
