package io.qdag.jq.builtin;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/** A date or timestamp, and the ISO 8601 form that it is written in. One that names no offset is held in UTC. */
record Moment(ZonedDateTime time, Form form) {
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int LONGEST = 100;

    enum Form {
        /** {@code 2024-03-10}. */
        DATE,
        /** {@code 2024-03-10T08:00:00}. */
        LOCAL,
        /** {@code 2024-03-10T08:00:00-04:00}. */
        OFFSET,
        /** {@code 2024-03-10T08:00:00-04:00[America/New_York]}. */
        ZONED
    }

    /** Null if the text has none of the forms. A space may stand for the T, as databases print it. */
    static @Nullable Moment parse(String text) {
        try {
            if (text.length() <= DATE_LENGTH) {
                return new Moment(LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC), Form.DATE);
            } else if (text.length() > LONGEST) {
                return null;
            }
            TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text.replace(' ', 'T'));
            return parsed.isSupported(ChronoField.OFFSET_SECONDS)
                    ? new Moment(ZonedDateTime.from(parsed), text.endsWith("]") ? Form.ZONED : Form.OFFSET)
                    : new Moment(LocalDateTime.from(parsed).atZone(ZoneOffset.UTC), Form.LOCAL);
        } catch (DateTimeException malformed) {
            return null;
        }
    }

    /** The same instant in a zone. A date, or a time without an offset, is taken to be local there already. */
    Moment in(ZoneId zone) {
        return switch (form) {
            case DATE -> new Moment(time.toLocalDate().atStartOfDay(zone), form);
            case LOCAL -> new Moment(time.withZoneSameLocal(zone), Form.OFFSET);
            case OFFSET, ZONED -> new Moment(time.withZoneSameInstant(zone), form);
        };
    }

    /** A form that can show a time of day. */
    Moment withClock() {
        return form != Form.DATE
                ? this
                : new Moment(time, time.getZone().equals(ZoneOffset.UTC) ? Form.LOCAL : Form.OFFSET);
    }

    Moment at(ZonedDateTime other) {
        return new Moment(other, form);
    }

    String text() {
        return time.format(
                switch (form) {
                    case DATE -> DateTimeFormatter.ISO_LOCAL_DATE;
                    case LOCAL -> DateTimeFormatter.ISO_LOCAL_DATE_TIME;
                    case OFFSET -> DateTimeFormatter.ISO_OFFSET_DATE_TIME;
                    case ZONED -> DateTimeFormatter.ISO_ZONED_DATE_TIME;
                });
    }
}
