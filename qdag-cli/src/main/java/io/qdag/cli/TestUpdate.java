package io.qdag.cli;

import io.qdag.testkit.file.TestFile;
import io.qdag.testkit.file.TestFileEditor;
import io.qdag.testkit.run.CaseResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code qdag test --update}, for one file. */
final class TestUpdate {
    private TestUpdate() {}

    /**
     * Rewrites the cases that fail by their values alone, and gives the file as it then is; nothing if it is the same.
     */
    static Optional<TestFile> apply(TestFile file, List<CaseResult> results, Path project, TestReport report) {
        var editor = new TestFileEditor(file);
        List<CaseResult> outdated = new ArrayList<>(
                results.stream().filter(result -> !result.updates().isEmpty()).toList());
        Optional<String> text = editor.with(changes(file, outdated));
        if (text.isEmpty()) {
            for (CaseResult result : List.copyOf(outdated)) {
                if (editor.with(changes(file, List.of(result))).isEmpty()) {
                    report.notUpdated(result);
                    outdated.remove(result);
                }
            }
            text = editor.with(changes(file, outdated));
        }
        if (outdated.isEmpty() || text.isEmpty()) {
            return Optional.empty();
        }
        try {
            editor.save(text.get());
        } catch (IOException failure) {
            throw OutputFiles.unwritable(file.path(), failure);
        }
        outdated.forEach(report::updated);
        return Optional.of(TestFile.parse(text.get(), file.path(), project));
    }

    private static List<TestFileEditor.Change> changes(TestFile file, List<CaseResult> results) {
        return results.stream()
                .flatMap(result -> result.updates().entrySet().stream()
                        .map(update -> new TestFileEditor.Change(
                                file.cases().indexOf(result.testCase()),
                                update.getKey().isEmpty() ? null : update.getKey(),
                                update.getValue())))
                .toList();
    }
}
