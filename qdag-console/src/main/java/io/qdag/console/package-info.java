/**
 * The web console. Its pages are plain modules and style sheets among this package's resources, in {@code web/}. They
 * hold no data, and get all that they show from the API, with the credential of whoever is looking.
 */
@NullMarked
package io.qdag.console;

import org.jspecify.annotations.NullMarked;
