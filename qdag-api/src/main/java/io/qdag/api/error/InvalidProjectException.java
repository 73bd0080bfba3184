package io.qdag.api.error;

import java.util.List;
import java.util.stream.Collectors;

/** Graphs or configuration did not load. It carries every problem found, in file order. */
public final class InvalidProjectException extends RuntimeException {
    private final List<Diagnostic> diagnostics;

    public InvalidProjectException(List<Diagnostic> diagnostics) {
        this.diagnostics =
                diagnostics.stream().distinct().sorted(Diagnostic.BY_POSITION).toList();
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    @Override
    public String getMessage() {
        return diagnostics.stream().map(Diagnostic::render).collect(Collectors.joining("\n\n"));
    }
}
