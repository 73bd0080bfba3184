package io.qdag.analysis.drawing;

/** Graphviz's language. */
public final class DotDrawing {
    private DotDrawing() {}

    public static String of(Diagram diagram) {
        var text = new StringBuilder("digraph \"" + escape(diagram.name()) + "\" {\n");
        text.append(
                "  node [fontname=Helvetica, fontsize=11];\n  edge [fontname=Helvetica, fontsize=10, color=\"#8793a5\"];\n");
        for (Diagram.Box box : diagram.boxes()) {
            String shape = switch (box.role()) {
                case SOURCE -> "cylinder";
                case COMPUTE -> "box";
                case BRANCH -> "hexagon";
                case CALL -> "component";
                case FAN_OUT -> "box3d";
            };
            Palette palette = Palette.of(box.role());
            text.append("  \"%s\" [label=\"%s\\n%s\", shape=%s, style=\"%s\", fillcolor=\"%s\", color=\"%s\"%s];\n"
                    .formatted(
                            escape(box.name()),
                            escape(box.name()),
                            escape(box.caption()),
                            shape,
                            box.reachable() ? "filled" : "dashed",
                            palette.fill(),
                            palette.stroke(),
                            box.target() ? ", penwidth=2.5" : ""));
        }
        for (Diagram.Arrow arrow : diagram.arrows()) {
            text.append("  \"%s\" -> \"%s\"%s;\n"
                    .formatted(
                            escape(arrow.from()),
                            escape(arrow.to()),
                            arrow.link() == Diagram.Link.DEPENDENCY
                                    ? ""
                                    : " [label=\" " + arrow.link().label() + "\", style=dashed]"));
        }
        return text.append("}\n").toString();
    }

    private static String escape(String text) {
        return text.replace("\\", "\\\\").replace("\"", "\\\"");
    }
}
