package io.qdag.core.node;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and timestamps travel as text, in which one moment has many spellings. */
public final class IsoTimes {
    private static final Pattern TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?");

    private IsoTimes() {}

    /** The moment in UTC, or null for other text. As in DUCKDB, a date is its midnight, and no offset means UTC. */
    public static @Nullable LocalDateTime read(String text) {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        try {
            LocalDateTime time = LocalDate.parse(parts.group(1))
                    .atTime(parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2)));
            return parts.group(3) == null
                    ? time
                    : time.minusSeconds(ZoneOffset.of(parts.group(3)).getTotalSeconds());
        } catch (DateTimeException _) {
            return null;
        }
    }
}
