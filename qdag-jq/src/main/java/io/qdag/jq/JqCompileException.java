package io.qdag.jq;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** A text that is not a program. */
public final class JqCompileException extends RuntimeException {
    private final transient List<JqProblem> problems;

    JqCompileException(List<JqProblem> problems) {
        super(problems.stream().map(JqProblem::message).collect(Collectors.joining("; ")));
        this.problems = problems.stream()
                .sorted(Comparator.comparingInt(JqProblem::start))
                .toList();
    }

    /** The first syntax error, or else every unknown name, in the order of the text. */
    public List<JqProblem> problems() {
        return problems;
    }
}
