package io.github.flinkdirty.internal.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.text.Texts;
import java.io.File;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The text of objects that are one value, and so have no fields worth a name. */
final class Scalars {

    private static final List<Class<?>> WITH_EXACT_TEXT =
            List.of(
                    CharSequence.class,
                    Number.class,
                    Boolean.class,
                    Character.class,
                    TemporalAccessor.class,
                    TemporalAmount.class,
                    ZoneId.class,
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
    static @Nullable String textOf(Object value) throws ReflectiveOperationException {
        if (value instanceof Enum) {
            return textOf((Enum<?>) value);
        } else if (value instanceof String || HAS_EXACT_TEXT.get(value.getClass())) {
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
        } else if (value instanceof Date) {
            return JdkDates.textOf((Date) value);
        } else if (value instanceof Calendar) {
            Calendar calendar = (Calendar) value;
            return calendar.toInstant().atZone(calendar.getTimeZone().toZoneId()).toString();
        }
        return foreignTextOf(value);
    }

    /** A constant that shows a code of its own may have none. */
    static String textOf(Enum<?> constant) {
        return Objects.requireNonNullElse(constant.toString(), constant.name());
    }

    /** The class by which the reader knows the value: never one of the JDK's private ones. */
    static Class<?> classOf(Object value, Class<?> declared) {
        if (value instanceof Enum) {
            return ((Enum<?>) value).getDeclaringClass();
        } else if (value instanceof ZoneId && declared != ZoneOffset.class) {
            return ZoneId.class;
        }
        return value instanceof ByteBuffer ? ByteBuffer.class : value.getClass();
    }

    /** Whether the value keeps its text as bytes, and they are not UTF-8. */
    static boolean isGarbled(Object value, String text) throws ReflectiveOperationException {
        if (value instanceof String || text.indexOf('\uFFFD') < 0) {
            return false;
        }
        switch (ForeignTypes.familyOf(value)) {
            case ForeignTypes.TABLE_STRING:
                return !Arrays.equals(
                        text.getBytes(UTF_8), ForeignTypes.get(value, "toBytes", byte[].class));
            case ForeignTypes.AVRO_TEXT:
                return !Arrays.equals(
                        text.getBytes(UTF_8),
                        Arrays.copyOf(
                                ForeignTypes.get(value, "getBytes", byte[].class),
                                ForeignTypes.get(value, "getByteLength", Integer.class)));
            default:
                return false;
        }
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
