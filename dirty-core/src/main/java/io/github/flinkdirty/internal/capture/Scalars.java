package io.github.flinkdirty.internal.capture;

import io.github.flinkdirty.text.Texts;
import java.io.File;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The text of objects that are one value, and so have no fields worth a name. */
final class Scalars {

    private static final List<Class<?>> WITH_EXACT_TEXT =
            List.of(
                    CharSequence.class,
                    Enum.class,
                    Number.class,
                    Boolean.class,
                    Character.class,
                    TemporalAccessor.class,
                    TemporalAmount.class,
                    ZoneId.class,
                    Timestamp.class,
                    java.sql.Date.class,
                    UUID.class,
                    URI.class,
                    URL.class,
                    File.class,
                    Path.class,
                    InetAddress.class,
                    Locale.class,
                    Currency.class,
                    Class.class);

    private static final ClassValue<Boolean> HAS_EXACT_TEXT =
            new ClassValue<>() {
                @Override
                protected Boolean computeValue(Class<?> type) {
                    return WITH_EXACT_TEXT.stream().anyMatch(exact -> exact.isAssignableFrom(type))
                            || type.getName().startsWith("org.joda.");
                }
            };

    private Scalars() {}

    /** Returns null for an object of any other kind. Bytes become hex digits. */
    @SuppressWarnings("JavaUtilDate") // The user's record has it.
    static @Nullable String textOf(Object value) throws ReflectiveOperationException {
        if (value instanceof String || HAS_EXACT_TEXT.get(value.getClass())) {
            return value.toString();
        } else if (value instanceof byte[]) {
            return Texts.hex((byte[]) value);
        } else if (value instanceof ByteBuffer) {
            ByteBuffer buffer = ((ByteBuffer) value).duplicate();
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            return Texts.hex(bytes);
        } else if (value instanceof char[]) {
            return new String((char[]) value);
        } else if (value instanceof Time) {
            // Neither its text nor its toLocalTime() has the milliseconds.
            int millis = Math.floorMod(((Time) value).getTime(), 1000);
            return millis == 0
                    ? value.toString()
                    : String.format(Locale.ROOT, "%s.%03d", value, millis);
        } else if (value instanceof Date) {
            return ((Date) value).toInstant().toString();
        } else if (value instanceof Calendar) {
            Calendar calendar = (Calendar) value;
            return calendar.toInstant().atZone(calendar.getTimeZone().toZoneId()).toString();
        }
        return foreignTextOf(value);
    }

    private static @Nullable String foreignTextOf(Object value)
            throws ReflectiveOperationException {
        switch (ForeignTypes.familyOf(value)) {
            case ForeignTypes.AVRO_ENUM:
            case ForeignTypes.TABLE_STRING:
            case ForeignTypes.TABLE_TIMESTAMP:
                return value.toString();
            case ForeignTypes.AVRO_FIXED:
                return Texts.hex(ForeignTypes.get(value, "bytes", byte[].class));
            case ForeignTypes.PROTOBUF_BYTES:
                return Texts.hex(ForeignTypes.get(value, "toByteArray", byte[].class));
            default:
                return null;
        }
    }
}
