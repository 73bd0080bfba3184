package io.qdag.console;

import io.qdag.api.RunRequest;
import io.qdag.api.error.QdagException;
import io.qdag.api.value.Footprint;
import io.qdag.api.value.Json;
import io.qdag.core.config.Configuration;
import io.qdag.core.trace.Trace;
import io.qdag.testkit.record.Recording;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** A run that succeeded as the text of a test file: {@code {fileName, text}}, or else {@code {refusal}}. */
final class TestOffer {
    /** In bytes of heap. Every run is offered, so one of many rows must not cost seconds of writing YAML. */
    private static final long LARGEST = 16 << 20;

    private static final Pattern WORD_START = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])");

    private TestOffer() {}

    static ObjectNode of(RunRequest request, Trace trace, Configuration configuration) {
        long room = LARGEST;
        for (Trace.Entry entry : trace.nodes()) {
            if (entry.status() == Trace.Status.WAITING) {
                return refusal(
                        "Part of this run was done by another process, so this gateway did not see all its values.");
            }
            boolean isRecorded = !entry.node().uses().sources().isEmpty()
                    || entry.path().equals(entry.graph().target());
            room -= isRecorded && entry.value() != null ? Footprint.of(entry.value(), room) : 0;
            if (room <= 0) {
                return refusal(
                        "This run has too many rows to save from here. Narrow its input, or use 'qdag run --record FILE'.");
            }
        }
        String fileName =
                WORD_START.matcher(request.graph()).replaceAll("-").toLowerCase(Locale.ROOT) + "-recorded.yaml";
        try {
            return Json.object()
                    .put("fileName", fileName)
                    .put(
                            "text",
                            Recording.of(request, null, trace, configuration).asFile(Path.of(fileName)));
        } catch (QdagException failure) {
            return refusal(failure.summary());
        }
    }

    private static ObjectNode refusal(String reason) {
        return Json.object().put("refusal", reason);
    }
}
