package io.qdag.analysis.lint;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** All the columns of a node's table, as far as its definition proves them. */
record Columns(List<Known> all) {
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");

    /**
     * One column.
     *
     * @param exactCase false where the source may spell the name in another case than the query did
     * @param whole whether it certainly holds integers
     */
    record Known(String name, boolean exactCase, boolean whole) {}

    /** The column that SQL, which ignores case, means by a name. */
    Optional<Known> find(String name) {
        return all.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /**
     * Whether a name is certainly absent. One like {@code count(*)} never is, since each source spells it its own way.
     */
    boolean lacks(String name, boolean caseMatters) {
        return PLAIN_NAME.matcher(name).matches()
                && all.stream()
                        .noneMatch(column -> (caseMatters && column.exactCase())
                                ? column.name().equals(name)
                                : column.name().equalsIgnoreCase(name));
    }

    List<String> names() {
        return all.stream().map(Known::name).toList();
    }
}
