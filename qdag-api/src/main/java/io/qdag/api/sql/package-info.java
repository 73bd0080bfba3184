/** SQL on its way to a source: templates, dialects, bound statements and their tokens. */
@NullMarked
package io.qdag.api.sql;

import org.jspecify.annotations.NullMarked;
