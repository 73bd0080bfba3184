package io.qdag.jq.compiler;

import io.qdag.api.error.Suggestions;
import io.qdag.jq.syntax.Syntax;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What to say of a call that matches none of the known {@code name/arity} signatures. */
final class UnknownFunction {
    private static final Set<String> OUTSIDE = Set.of(
            "env",
            "input",
            "inputs",
            "input_filename",
            "input_line_number",
            "modulemeta",
            "get_search_list",
            "get_prog_origin",
            "get_jq_origin");

    private UnknownFunction() {}

    static String message(Syntax.Call call, List<String> known) {
        if (call.name().startsWith("@")) {
            return call.name().substring(1) + " is not a valid format";
        }
        return (arities(call, known).isEmpty() ? "Unknown function '" + call.name() + "'" : "Wrong number of arguments")
                + ": " + call.signature() + " is not defined";
    }

    static @Nullable String hint(Syntax.Call call, List<String> known) {
        List<String> arities = arities(call, known);
        if (!arities.isEmpty()) {
            boolean hasCommas = call.arguments().stream().anyMatch(Syntax.Comma.class::isInstance);
            String counts = arities.equals(List.of("0"))
                    ? "no arguments; pipe the value into it"
                    : String.join(" or ", arities) + (arities.equals(List.of("1")) ? " argument" : " arguments");
            return "'" + call.name() + "' takes " + counts + "." + (hasCommas ? " Separate arguments with ';'." : "");
        }
        if (OUTSIDE.contains(call.name())) {
            return "An expression sees no modules, files, further inputs or environment.";
        }
        var names = new TreeSet<>(List.of("true", "false", "null"));
        known.forEach(signature -> names.add(signature.substring(0, signature.indexOf('/'))));
        String suggestion = Suggestions.hint(call.name(), names);
        if (suggestion != null || !call.arguments().isEmpty() || call.name().startsWith("@")) {
            return suggestion;
        }
        return "For a key write ." + call.name() + ", for a variable $" + call.name() + ", and for text \""
                + call.name() + "\".";
    }

    private static List<String> arities(Syntax.Call call, List<String> known) {
        return known.stream()
                .filter(signature -> signature.startsWith(call.name() + "/"))
                .map(signature -> signature.substring(call.name().length() + 1))
                .distinct()
                .sorted()
                .toList();
    }
}
