package io.qdag.jq.builtin;

import io.qdag.jq.value.TextBuilder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** C's {@code strftime} in the C locale, with GNU's flags. */
final class TimeFormat {
    static final List<String> MONTHS = List.of(
            "January",
            "February",
            "March",
            "April",
            "May",
            "June",
            "July",
            "August",
            "September",
            "October",
            "November",
            "December");
    static final List<String> DAYS =
            List.of("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday");
    static final String FLAGS = "-_0^EO";

    private TimeFormat() {}

    /** What a directive is short for; null if it stands for itself. */
    static @Nullable String expansion(char directive) {
        return switch (directive) {
            case 'F' -> "%Y-%m-%d";
            case 'T', 'X' -> "%H:%M:%S";
            case 'D', 'x' -> "%m/%d/%y";
            case 'R' -> "%H:%M";
            case 'r' -> "%I:%M:%S %p";
            case 'c' -> "%a %b %e %H:%M:%S %Y";
            default -> null;
        };
    }

    static void write(LocalDateTime time, String format, TextBuilder out) {
        int at = 0;
        while (at < format.length()) {
            int start = at;
            if (format.charAt(at++) != '%') {
                out.append(format.charAt(start));
                continue;
            }
            while (at < format.length() && FLAGS.indexOf(format.charAt(at)) >= 0) {
                at++;
            }
            String flags = format.substring(start + 1, at);
            char directive = at < format.length() ? format.charAt(at++) : '?';
            String expansion = expansion(directive);
            if (expansion != null) {
                write(time, expansion, out);
            } else {
                String field = Objects.requireNonNullElse(field(time, directive, flags), format.substring(start, at));
                out.append(flags.contains("^") ? field.toUpperCase(Locale.ROOT) : field);
            }
        }
    }

    private static @Nullable String field(LocalDateTime time, char directive, String flags) {
        int weekday = time.getDayOfWeek().getValue();
        int clockHour = (time.getHour() + 11) % 12 + 1;
        return switch (directive) {
            case 'Y' -> Integer.toString(time.getYear());
            case 'C' -> padded(Math.floorDiv(time.getYear(), 100), 2, '0', flags);
            case 'y' -> padded(Math.floorMod(time.getYear(), 100), 2, '0', flags);
            case 'G' -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
            case 'g' -> padded(Math.floorMod(time.get(IsoFields.WEEK_BASED_YEAR), 100), 2, '0', flags);
            case 'm' -> padded(time.getMonthValue(), 2, '0', flags);
            case 'B' -> MONTHS.get(time.getMonthValue() - 1);
            case 'b', 'h' -> MONTHS.get(time.getMonthValue() - 1).substring(0, 3);
            case 'V' -> padded(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2, '0', flags);
            case 'U' -> padded((time.getDayOfYear() + 6 - weekday % 7) / 7, 2, '0', flags);
            case 'W' -> padded((time.getDayOfYear() + 7 - weekday) / 7, 2, '0', flags);
            case 'd' -> padded(time.getDayOfMonth(), 2, '0', flags);
            case 'e' -> padded(time.getDayOfMonth(), 2, ' ', flags);
            case 'j' -> padded(time.getDayOfYear(), 3, '0', flags);
            case 'A' -> DAYS.get(weekday % 7);
            case 'a' -> DAYS.get(weekday % 7).substring(0, 3);
            case 'u' -> Integer.toString(weekday);
            case 'w' -> Integer.toString(weekday % 7);
            case 'H' -> padded(time.getHour(), 2, '0', flags);
            case 'k' -> padded(time.getHour(), 2, ' ', flags);
            case 'I' -> padded(clockHour, 2, '0', flags);
            case 'l' -> padded(clockHour, 2, ' ', flags);
            case 'p' -> time.getHour() < 12 ? "AM" : "PM";
            case 'P' -> time.getHour() < 12 ? "am" : "pm";
            case 'M' -> padded(time.getMinute(), 2, '0', flags);
            case 'S' -> padded(time.getSecond(), 2, '0', flags);
            case 's' -> Long.toString(time.toEpochSecond(ZoneOffset.UTC));
            case 'z' -> "+0000";
            case 'Z' -> "UTC";
            case 'n' -> "\n";
            case 't' -> "\t";
            case '%' -> "%";
            default -> null;
        };
    }

    private static String padded(int value, int width, char usual, String flags) {
        String digits = Integer.toString(value);
        char padding = flags.contains("_") ? ' ' : flags.contains("0") ? '0' : usual;
        return flags.contains("-")
                ? digits
                : String.valueOf(padding).repeat(Math.max(0, width - digits.length())) + digits;
    }
}
