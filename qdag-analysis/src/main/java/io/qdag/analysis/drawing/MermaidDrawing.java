package io.qdag.analysis.drawing;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.regex.Pattern;

/** A Mermaid flowchart, which GitHub and most wikis render. */
public final class MermaidDrawing {
    private static final Pattern MARKUP = Pattern.compile("[^\\p{L}\\p{N} _.,:-]");

    private MermaidDrawing() {}

    public static String of(Diagram diagram) {
        var text = new StringBuilder("flowchart TD\n");
        // Numbered, since a node may be called "end" or another of Mermaid's words.
        var ids = new HashMap<String, String>();
        var roles = EnumSet.noneOf(Diagram.Role.class);
        for (Diagram.Box box : diagram.boxes()) {
            String id = "n" + ids.size();
            ids.put(box.name(), id);
            roles.add(box.role());
            String label = "\"" + escape(box.name()) + "<br>" + escape(box.caption()) + "\"";
            String shape = switch (box.role()) {
                case SOURCE -> "[(" + label + ")]";
                case COMPUTE -> "(" + label + ")";
                case BRANCH -> "{{" + label + "}}";
                case CALL, FAN_OUT -> "[[" + label + "]]";
            };
            text.append("  ")
                    .append(id)
                    .append(shape)
                    .append(":::")
                    .append(className(box.role()))
                    .append('\n');
            if (box.target() || !box.reachable()) {
                text.append("  style ")
                        .append(id)
                        .append(box.target() ? " stroke-width:3px\n" : " stroke-dasharray:4\n");
            }
        }
        for (Diagram.Arrow arrow : diagram.arrows()) {
            text.append("  ")
                    .append(ids.get(arrow.from()))
                    .append(
                            arrow.link() == Diagram.Link.DEPENDENCY
                                    ? " --> "
                                    : " -.->|" + arrow.link().label() + "| ")
                    .append(ids.get(arrow.to()))
                    .append('\n');
        }
        for (Diagram.Role role : roles) {
            text.append("  classDef %s fill:%s,stroke:%s,color:#1b2433\n"
                    .formatted(
                            className(role),
                            Palette.of(role).fill(),
                            Palette.of(role).stroke()));
        }
        return text.toString();
    }

    private static String className(Diagram.Role role) {
        return "qdag_" + role.name().toLowerCase(Locale.ROOT);
    }

    private static String escape(String text) {
        return MARKUP.matcher(text).replaceAll(mark -> "#" + mark.group().codePointAt(0) + ";");
    }
}
