/**
 * jq 1.8 on Jackson trees, with exact integers and budgets. {@link io.qdag.jq.JqCompiler} is the way in; the packages
 * below this one are its stages, and no part of the API.
 */
@NullMarked
package io.qdag.jq;

import org.jspecify.annotations.NullMarked;
