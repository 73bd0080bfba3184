package io.qdag.analysis.lint;

import io.qdag.api.error.Diagnostic;
import io.qdag.api.error.SourceSpan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The warnings found so far. Each has a stable code, a place and a fix. */
final class Findings {
    private final List<Diagnostic> found = new ArrayList<>();

    void warn(String code, SourceSpan span, @Nullable String node, String message, String fix) {
        found.add(new Diagnostic(Diagnostic.Severity.WARNING, code, span, node, message, fix));
    }

    List<Diagnostic> sorted() {
        return found.stream().distinct().sorted(Diagnostic.BY_POSITION).toList();
    }
}
