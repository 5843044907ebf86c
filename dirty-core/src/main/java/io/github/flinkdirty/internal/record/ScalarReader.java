package io.github.flinkdirty.internal.record;

import static java.util.Map.entry;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URI;
import java.nio.ByteBuffer;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonToken;
import org.apache.flink.util.StringUtils;

/** Reads what {@link Scalars} and JSON's numbers hold. It rounds and converts nothing. */
final class ScalarReader {

    private static final Pattern HEX = Pattern.compile("0x\\p{XDigit}*");
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private static final Map<Class<?>, Function<String, Object>> NUMBERS =
            Map.of(
                    Byte.class, text -> new BigDecimal(text).byteValueExact(),
                    Short.class, text -> new BigDecimal(text).shortValueExact(),
                    Integer.class, text -> new BigDecimal(text).intValueExact(),
                    Long.class, text -> new BigDecimal(text).longValueExact(),
                    Float.class, text -> unrounded(Float.valueOf(text), text),
                    Double.class, text -> unrounded(Double.valueOf(text), text),
                    BigInteger.class, BigInteger::new,
                    BigDecimal.class, BigDecimal::new);

    private static final Map<Class<?>, Function<String, Object>> TEXTS =
            Map.ofEntries(
                    entry(String.class, text -> text),
                    entry(Character.class, text -> provided(text.length() == 1, text).charAt(0)),
                    entry(char[].class, String::toCharArray),
                    entry(byte[].class, ScalarReader::bytes),
                    entry(ByteBuffer.class, text -> ByteBuffer.wrap(bytes(text))),
                    entry(UUID.class, text -> UUID.fromString(provided(text.length() == 36, text))),
                    entry(URI.class, URI::create),
                    entry(Currency.class, Currency::getInstance),
                    entry(Instant.class, Instant::parse),
                    entry(LocalDate.class, LocalDate::parse),
                    entry(LocalTime.class, LocalTime::parse),
                    entry(LocalDateTime.class, LocalDateTime::parse),
                    entry(OffsetTime.class, OffsetTime::parse),
                    entry(OffsetDateTime.class, OffsetDateTime::parse),
                    entry(ZonedDateTime.class, ZonedDateTime::parse),
                    entry(Year.class, text -> Year.of(Integer.parseInt(text))),
                    entry(YearMonth.class, YearMonth::parse),
                    entry(MonthDay.class, MonthDay::parse),
                    entry(Duration.class, Duration::parse),
                    entry(Period.class, Period::parse),
                    entry(ZoneId.class, ZoneId::of),
                    entry(ZoneOffset.class, ZoneOffset::of),
                    entry(Date.class, JdkDates::date),
                    entry(java.sql.Date.class, JdkDates::sqlDate),
                    entry(Time.class, JdkDates::time),
                    entry(Timestamp.class, JdkDates::timestamp));

    private ScalarReader() {}

    static boolean reads(Class<?> type) {
        return type == Boolean.class
                || type.isEnum()
                || NUMBERS.containsKey(type)
                || TEXTS.containsKey(type);
    }

    /** The type is one that it {@link #reads}. */
    static <T> T read(Node node, Class<T> type) {
        try {
            return type.cast(parse(node, type));
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw node.refusal("is no exact value of " + type.getSimpleName());
        }
    }

    private static Object parse(Node node, Class<?> type) {
        boolean isKey = node.token == JsonToken.FIELD_NAME;
        Function<String, Object> number = NUMBERS.get(type);
        if (number != null) {
            node.expect(
                    isKey || node.token.isNumeric() || NOT_FINITE.contains(node.text), "a number");
            return number.apply(node.text);
        } else if (type == Boolean.class) {
            node.expect(
                    node.token.isBoolean() || (isKey && node.text.matches("true|false")),
                    "true or false");
            return Boolean.valueOf(node.text);
        }
        String text = isKey ? node.text : node.asText();
        return TEXTS.getOrDefault(type, name -> constant(type, name)).apply(text);
    }

    /** A constant is written by its own text, which several may share. */
    private static Object constant(Class<?> type, String text) {
        List<Object> named =
                Arrays.stream(type.getEnumConstants())
                        .filter(constant -> Scalars.textOf((Enum<?>) constant).equals(text))
                        .collect(Collectors.toList());
        return provided(named.size() == 1, named).get(0);
    }

    private static byte[] bytes(String text) {
        return StringUtils.hexStringToByte(
                provided(text.length() % 2 == 0 && HEX.matcher(text).matches(), text).substring(2));
    }

    /** The text must be the number's own, or the number to as many digits as the text has. */
    private static Number unrounded(Number number, String text) {
        if (NOT_FINITE.contains(text)) {
            return number;
        }
        BigDecimal given = new BigDecimal(text);
        BigDecimal exact = new BigDecimal(number.doubleValue());
        return provided(
                given.compareTo(new BigDecimal(number.toString())) == 0
                        || given.compareTo(exact.round(new MathContext(given.precision()))) == 0,
                number);
    }

    private static <T> T provided(boolean exact, T value) {
        if (!exact) {
            throw new IllegalArgumentException();
        }
        return value;
    }
}
