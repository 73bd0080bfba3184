package io.qdag.analysis.drawing;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** A tree with the target at its root. A node that several others need is spelt out once. */
public final class TextDrawing {
    /** Deeper parts become trees of their own, so that a long chain does not run off the page. */
    private static final int DEEPEST = 16;

    private final Map<String, Diagram.Box> boxes = new HashMap<>();
    private final Map<String, List<Diagram.Arrow>> incoming;
    private final Set<String> shown = new HashSet<>();
    private final Deque<String> roots = new ArrayDeque<>();
    private final StringBuilder text = new StringBuilder();

    private TextDrawing(Diagram diagram) {
        diagram.boxes().forEach(box -> boxes.put(box.name(), box));
        incoming = diagram.arrows().stream().collect(Collectors.groupingBy(Diagram.Arrow::to));
    }

    public static String of(Diagram diagram) {
        var drawing = new TextDrawing(diagram);
        diagram.boxes().stream().filter(Diagram.Box::target).forEach(box -> drawing.trees(box.name()));
        diagram.boxes().reversed().forEach(box -> drawing.trees(box.name()));
        return drawing.text.toString();
    }

    private void trees(String first) {
        roots.add(first);
        while (!roots.isEmpty()) {
            String root = roots.remove();
            if (!shown.contains(root)) {
                text.append(text.isEmpty() ? "" : "\n");
                tree(root, "", 0);
            }
        }
    }

    private void tree(String name, String indent, int depth) {
        Diagram.Box box = Objects.requireNonNull(boxes.get(name));
        List<Diagram.Arrow> arrows = incoming.getOrDefault(name, List.of());
        text.append(name);
        if (shown.contains(name)) {
            text.append("  (see above)\n");
            return;
        } else if (depth == DEEPEST) {
            text.append("  (see below)\n");
            roots.add(name);
            return;
        }
        shown.add(name);
        text.append("  [").append(box.caption()).append(box.reachable() ? "]\n" : "]  (never runs)\n");
        for (int index = 0; index < arrows.size(); index++) {
            boolean last = index == arrows.size() - 1;
            String label = arrows.get(index).link().label();
            text.append(indent).append(last ? "└─ " : "├─ ").append(label.isEmpty() ? "" : label + ": ");
            tree(arrows.get(index).from(), indent + (last ? "   " : "│  "), depth + 1);
        }
    }
}
