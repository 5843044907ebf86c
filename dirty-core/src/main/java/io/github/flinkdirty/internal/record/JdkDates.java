package io.github.flinkdirty.internal.record;

import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Date;
import java.util.Locale;
import java.util.function.Function;

/**
 * The text of {@link Date} and its subclasses for SQL, both ways. The subclasses show the local
 * time, as JDBC means them. Where that would be read back as another value, as for a date that has
 * a time of day or in the hour that a clock change repeats, they show the time in UTC and a Z.
 */
@SuppressWarnings("JavaUtilDate") // The user's record has it.
final class JdkDates {

    private static final int NANOS_PER_MILLI = 1_000_000;

    /** Three centuries to each side of 1970. */
    private static final long RECENT_SECONDS = 10_000_000_000L;

    private JdkDates() {}

    static String textOf(Date value) {
        if (value instanceof Timestamp) {
            return isRecent(value)
                            && Timestamp.valueOf(((Timestamp) value).toLocalDateTime()).getTime()
                                    == value.getTime()
                    ? value.toString()
                    : localOrUtc(value, value.toString(), JdkDates::timestamp);
        } else if (value instanceof java.sql.Date) {
            return isRecent(value)
                            && java.sql.Date.valueOf(((java.sql.Date) value).toLocalDate())
                                            .getTime()
                                    == value.getTime()
                    ? value.toString()
                    : localOrUtc(value, value.toString(), JdkDates::sqlDate);
        } else if (value instanceof Time) {
            // Its text lacks the milliseconds.
            int millis = Math.floorMod(value.getTime(), 1000);
            return localOrUtc(
                    value,
                    millis == 0
                            ? value.toString()
                            : String.format(Locale.ROOT, "%s.%03d", value, millis),
                    JdkDates::time);
        }
        return value.toInstant().toString();
    }

    /** Whether this text of the value means another instant in another zone. */
    static boolean isLocal(Object value, String text) {
        return value instanceof Date && !isUtc(text);
    }

    static Date date(String text) {
        return new Date(millisOf(Instant.parse(text)));
    }

    static Timestamp timestamp(String text) {
        if (isUtc(text)) {
            return Timestamp.from(utc(text));
        }
        LocalDateTime local = LocalDateTime.parse(text.replace(' ', 'T'));
        Timestamp timestamp = Timestamp.valueOf(local);
        checkSame(local, timestamp.toLocalDateTime());
        return timestamp;
    }

    static java.sql.Date sqlDate(String text) {
        if (isUtc(text)) {
            return new java.sql.Date(millisOf(utc(text)));
        }
        java.sql.Date date = java.sql.Date.valueOf(LocalDate.parse(text));
        checkSame(LocalDate.parse(text), date.toLocalDate());
        return date;
    }

    static Time time(String text) {
        if (isUtc(text)) {
            return new Time(millisOf(utc(text)));
        }
        LocalTime local = LocalTime.parse(text);
        return new Time(
                Time.valueOf(local).getTime()
                        + millisOf(Instant.EPOCH.plusNanos(local.get(ChronoField.NANO_OF_SECOND))));
    }

    /** The text of these has its fields as they are, so it need not be parsed to be sure of it. */
    private static boolean isRecent(Date value) {
        return Math.abs(value.getTime() / 1000) < RECENT_SECONDS;
    }

    private static String localOrUtc(Date value, String local, Function<String, Date> read) {
        try {
            if (read.apply(local).getTime() == value.getTime()) {
                return local;
            }
        } catch (DateTimeException notInTheCalendar) {
            // Such as a leap day that only the Julian calendar has. UTC has a name for it.
        }
        Instant instant =
                value instanceof Timestamp
                        ? value.toInstant()
                        : Instant.ofEpochMilli(value.getTime());
        return instant.toString().replace('T', ' ');
    }

    private static boolean isUtc(String text) {
        return text.endsWith("Z");
    }

    private static Instant utc(String text) {
        return Instant.parse(text.replace(' ', 'T'));
    }

    private static long millisOf(Instant instant) {
        checkSame(0, instant.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI);
        return instant.toEpochMilli();
    }

    private static void checkSame(Object wanted, Object kept) {
        if (!wanted.equals(kept)) {
            throw new DateTimeException("The class cannot hold this time.");
        }
    }
}
