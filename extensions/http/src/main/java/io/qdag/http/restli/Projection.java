package io.qdag.http.restli;

import io.qdag.api.definition.Setting;
import io.qdag.http.url.UrlText;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The fields to ask for, as a tree. A field with no children is wanted whole. */
final class Projection {
    private static final Pattern PATH = Pattern.compile("[^\\s.():]+(\\.[^\\s.():]+)*");

    private final Map<String, Projection> children = new LinkedHashMap<>();
    private boolean whole;

    private Projection() {}

    /** The {@code fields} parameter for some dotted paths; nothing if the setting is absent. */
    static String parameter(Setting fields) {
        if (fields.isPresent() && fields.items().isEmpty()) {
            fields.reject("The list of fields is empty.", "Leave it out to get every field.");
        }
        var root = new Projection();
        for (Setting item : fields.items()) {
            for (String path : item.text().split(",", -1)) {
                if (PATH.matcher(path.strip()).matches()) {
                    root.add(path.strip());
                } else {
                    item.reject(
                            "A field is a name, or names joined by dots.",
                            "For example: [id, address.city, positions.*.title]");
                    break;
                }
            }
        }
        return root.children.isEmpty() ? "" : "fields=" + root.mask();
    }

    private void add(String path) {
        Projection field = this;
        for (String name : path.split("\\.", -1)) {
            field = field.children.computeIfAbsent(name, _ -> new Projection());
        }
        field.whole = true;
    }

    private String mask() {
        var mask = new StringJoiner(",");
        children.forEach((name, field) -> mask.add((name.equals("*") || name.equals("$*") ? "$*" : UrlText.encode(name))
                + (field.whole ? "" : ":(" + field.mask() + ")")));
        return mask.toString();
    }
}
