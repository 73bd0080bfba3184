package io.qdag.api.sql;

import io.qdag.api.sql.SqlOutline.Range;
import java.util.Arrays;

/** Changes to the tokens of an outline. Positions stay those of the outline, whatever has been changed. */
public final class SqlEditor {
    private final SqlOutline outline;
    private final String[] texts;

    public SqlEditor(SqlOutline outline) {
        this.outline = outline;
        this.texts = new String[outline.all().size()];
        Arrays.setAll(texts, at -> outline.token(at).text());
    }

    public void replace(int at, String text) {
        texts[at] = text;
    }

    /** Replaces a range that is not empty, and with it any earlier changes there. */
    public void replace(Range range, String text) {
        Arrays.fill(texts, range.from(), range.to(), "");
        texts[range.from()] = text;
    }

    /** Puts text around a range that is not empty. */
    public void wrap(Range range, String before, String after) {
        texts[range.from()] = before + texts[range.from()];
        texts[range.to() - 1] += after;
    }

    /** A range as it now reads. Comments are left out, except for optimiser hints. */
    public String text(Range range) {
        var text = new StringBuilder();
        for (int at = range.from(); at < range.to(); at++) {
            if (!texts[at].isEmpty()) {
                text.append(text.isEmpty() ? "" : gapBefore(at, text.charAt(text.length() - 1)))
                        .append(texts[at]);
            }
        }
        return text.toString();
    }

    private String gapBefore(int at, char previous) {
        if (texts[at - 1].isEmpty() && (previous == '(' || outline.is(at, ")"))) {
            return "";
        }
        String gap = outline.sql()
                .substring(outline.token(at - 1).end(), outline.token(at).start());
        if (gap.isEmpty()) {
            // With the token before it gone, a word could run into the one before that.
            return texts[at - 1].isEmpty() ? " " : "";
        }
        return gap.isBlank() || gap.stripLeading().startsWith("/*+") ? gap : " ";
    }
}
