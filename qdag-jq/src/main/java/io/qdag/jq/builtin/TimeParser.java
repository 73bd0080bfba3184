package io.qdag.jq.builtin;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * C's {@code strptime} in the C locale, for one text. Where C would give a wrong time quietly, this does not: an
 * offset is applied, a missing day is the first, and a day that does not exist is no match.
 */
final class TimeParser {
    private final String text;
    private int at;
    private int year = 1900;
    private int century = -1;
    private int month = 1;
    private int day = 1;
    private int dayOfYear = -1;
    private int week = -1;
    private int firstWeekday;
    private int weekday = -1;
    private int hour;
    private int halfDayHours = -1;
    private boolean afternoon;
    private int minute;
    private long second;
    private long offsetSeconds;

    TimeParser(String text) {
        this.text = text;
    }

    /** The time in UTC; null if the text does not match. */
    @Nullable
    LocalDateTime parse(String format) {
        try {
            read(format);
            int hours = halfDayHours < 0 ? hour : halfDayHours % 12 + (afternoon ? 12 : 0);
            return date().atTime(hours, minute).plusSeconds(second - offsetSeconds);
        } catch (DateTimeException mismatch) {
            return null;
        }
    }

    /** What the format left unread. */
    String rest() {
        return text.substring(at);
    }

    private LocalDate date() {
        int fullYear = century < 0 ? year : century * 100 + year % 100;
        if (dayOfYear > 0) {
            return LocalDate.ofYearDay(fullYear, dayOfYear);
        } else if (week < 0) {
            return LocalDate.of(fullYear, month, day);
        }
        LocalDate first = LocalDate.of(fullYear, 1, 1);
        int toWeekOne = Math.floorMod(firstWeekday - first.getDayOfWeek().getValue(), 7);
        return first.plusDays(
                toWeekOne + 7L * (week - 1) + (weekday < 0 ? 0 : Math.floorMod(weekday - firstWeekday, 7)));
    }

    private void read(String format) {
        int next = 0;
        while (next < format.length()) {
            char expected = format.charAt(next++);
            if (Character.isWhitespace(expected)) {
                skipSpaces();
            } else if (expected != '%') {
                require(accept(expected));
            } else {
                while (next < format.length() && TimeFormat.FLAGS.indexOf(format.charAt(next)) >= 0) {
                    next++;
                }
                require(next < format.length());
                directive(format.charAt(next++));
            }
        }
    }

    private void directive(char directive) {
        switch (directive) {
            case 'Y' -> year = number(0, 9999);
            case 'C' -> century = number(0, 99);
            case 'y' -> year = (number(0, 99) + 31) % 100 + 1969;
            case 'm' -> month = number(1, 12);
            case 'B', 'b', 'h' -> month = name(TimeFormat.MONTHS) + 1;
            case 'd', 'e' -> day = number(1, 31);
            case 'j' -> dayOfYear = number(1, 366);
            case 'U', 'W' -> {
                week = number(0, 53);
                firstWeekday = directive == 'U' ? 0 : 1;
            }
            case 'A', 'a' -> weekday = name(TimeFormat.DAYS);
            case 'u' -> weekday = number(1, 7) % 7;
            case 'w' -> weekday = number(0, 6);
            case 'H', 'k' -> hour = number(0, 23);
            case 'I', 'l' -> halfDayHours = number(1, 12);
            case 'p', 'P' -> afternoon = name(List.of("AM", "PM")) == 1;
            case 'M' -> minute = number(0, 59);
            case 'S' -> second = number(0, 61);
            case 's' -> {
                year = 1970;
                second = digits(15);
            }
            case 'z' -> offset();
            case 'Z' -> {
                while (at < text.length() && !Character.isWhitespace(text.charAt(at))) {
                    at++;
                }
            }
            case 'n', 't' -> skipSpaces();
            case '%' -> require(accept('%'));
            default -> {
                String expansion = TimeFormat.expansion(directive);
                require(expansion != null);
                read(Objects.requireNonNull(expansion));
            }
        }
    }

    private void offset() {
        skipSpaces();
        if (!accept('Z')) {
            boolean behind = accept('-');
            require(behind || accept('+'));
            long minutes = 60L * number(0, 24);
            minutes += accept(':') || isDigit() ? number(0, 59) : 0;
            offsetSeconds = 60 * (behind ? -minutes : minutes);
        }
    }

    private int name(List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            for (int length : new int[] {name.length(), Math.min(3, name.length())}) {
                if (text.regionMatches(true, at, name, 0, length)) {
                    at += length;
                    return i;
                }
            }
        }
        throw new DateTimeException("no such name");
    }

    private int number(int least, int most) {
        long value = digits(Integer.toString(most).length());
        require(value >= least && value <= most);
        return (int) value;
    }

    private long digits(int most) {
        skipSpaces();
        int start = at;
        while (at < start + most && isDigit()) {
            at++;
        }
        require(at > start);
        return Long.parseLong(text, start, at, 10);
    }

    private boolean isDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private void skipSpaces() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private boolean accept(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }

    private static void require(boolean matches) {
        if (!matches) {
            throw new DateTimeException("the text does not match");
        }
    }
}
