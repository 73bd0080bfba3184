/** Writes values into URLs so that each stays in its place. */
@NullMarked
package io.qdag.http.url;

import org.jspecify.annotations.NullMarked;
