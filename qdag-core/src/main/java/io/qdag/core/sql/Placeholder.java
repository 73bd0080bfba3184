package io.qdag.core.sql;

import io.qdag.api.error.QdagException;
import io.qdag.core.expression.JqExpression;

/**
 * One {@code {{ }}} of a template.
 *
 * @param index its place among the template's placeholders
 * @param start where its first brace stands in the template
 * @param end the position after its last brace
 */
public record Placeholder(Form form, int index, int start, int end, String written, JqExpression expression) {
    /** The four forms, by what they give. */
    public enum Form {
        VALUE,
        NAME,
        CONDITION,
        FRAGMENT
    }

    QdagException invalid(String problem) {
        return expression.invalid("The placeholder " + problem).withDetail("It is " + written.replaceAll("\\s+", " "));
    }
}
