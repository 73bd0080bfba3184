/**
 * SQL templates. At load a template is cut into text and placeholders ({@link io.qdag.core.sql.TemplateScanner}) and
 * compiled to a list of steps ({@link io.qdag.core.sql.StatementCompiler}); a run only fills in values.
 */
@NullMarked
package io.qdag.core.sql;

import org.jspecify.annotations.NullMarked;
