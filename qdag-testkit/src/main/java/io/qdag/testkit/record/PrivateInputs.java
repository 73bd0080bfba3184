package io.qdag.testkit.record;

import io.qdag.core.trace.Trace;
import io.qdag.core.trace.TracePaths;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The nodes of a run whose values went into a node that protects its inputs. Nothing of them may be shown or saved. */
public final class PrivateInputs {
    private PrivateInputs() {}

    /** Their paths. */
    public static Set<String> of(Trace trace) {
        Map<String, Trace.Entry> entries =
                trace.nodes().stream().collect(Collectors.toMap(Trace.Entry::path, entry -> entry));
        Map<String, List<String>> inside =
                trace.nodes().stream().map(Trace.Entry::path).collect(Collectors.groupingBy(TracePaths::callerOf));
        var waiting = new ArrayDeque<String>();
        for (Trace.Entry entry : trace.nodes()) {
            // What a callee protects may have come in as its input.
            for (Trace.Entry user = entry.node().protectsInputs() ? entry : null;
                    user != null;
                    user = entries.get(TracePaths.callerOf(user.path()))) {
                waiting.addAll(sources(user, user.node().dependencies()));
            }
        }
        var found = new HashSet<String>();
        while (!waiting.isEmpty()) {
            Trace.Entry entry = entries.get(waiting.remove());
            if (entry != null && found.add(entry.path())) {
                waiting.addAll(sources(entry, entry.node().mayDemand()));
                waiting.addAll(inside.getOrDefault(entry.path(), List.of()));
            }
        }
        return found;
    }

    /** The paths of some nodes of the same call. */
    static List<String> sources(Trace.Entry entry, List<String> names) {
        String prefix = TracePaths.prefixOf(entry.path());
        return names.stream().map(name -> prefix + name).toList();
    }
}
