package io.github.flinkdirty.sql.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.YearMonth;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Tells whether a stock format would read a value as something else, without an error. A value that
 * it cannot read at all is left to it.
 */
final class Literals {

    /** Rounding {@code 1e99999999} to a scale takes minutes, and much of the heap. */
    private static final int MAX_DIGITS = 10_000;

    private static final Pattern DATE = Pattern.compile("\\s*(\\d{4})-(\\d{1,2})-(\\d{1,2})");
    private static final Pattern FRACTION = Pattern.compile("\\.(\\d*[1-9])");

    private Literals() {}

    /** Whether a decimal is too large even to be rounded. */
    static boolean isHuge(String text) {
        return text.length() > MAX_DIGITS
                || (hasExponent(text)
                        && number(text)
                                .filter(n -> Math.abs((long) n.scale()) > MAX_DIGITS)
                                .isPresent());
    }

    static boolean isChanged(String text, LogicalType type, Syntax syntax) {
        if (syntax == Syntax.AVRO) {
            return isCutInteger(Long.parseLong(text), type);
        }
        switch (type.getTypeRoot()) {
            case BOOLEAN:
                return !text.trim().equalsIgnoreCase("true")
                        && !text.trim().equalsIgnoreCase("false");
            case INTEGER:
            case BIGINT:
                return (text.indexOf('.') >= 0 || hasExponent(text))
                        && (isHuge(text) || number(text).filter(n -> scaleOf(n) > 0).isPresent());
            case DECIMAL:
                return number(text).filter(n -> !fits(n, (DecimalType) type)).isPresent();
            case FLOAT:
                return isOutOfRange(text, number -> number.floatValue());
            case DOUBLE:
                return isOutOfRange(text, BigDecimal::doubleValue);
            case DATE:
            case TIMESTAMP_WITHOUT_TIME_ZONE:
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                return isImpossibleDate(text);
            case TIME_WITHOUT_TIME_ZONE:
                // The JSON format keeps whole seconds, whatever the type.
                Matcher fraction = FRACTION.matcher(text);
                return fraction.find()
                        && fraction.group(1).length()
                                > (syntax == Syntax.JSON
                                        ? 0
                                        : LogicalTypeChecks.getPrecision(type));
            default:
                return false;
        }
    }

    static boolean isChanged(ByteBuffer avro, LogicalType type) {
        if (type instanceof DecimalType && avro.hasRemaining()) {
            byte[] unscaled = new byte[avro.remaining()];
            avro.get(unscaled);
            DecimalType decimal = (DecimalType) type;
            return new BigInteger(unscaled)
                            .abs()
                            .compareTo(BigInteger.TEN.pow(decimal.getPrecision()))
                    >= 0;
        }
        return type.is(LogicalTypeFamily.CHARACTER_STRING) && !isUtf8(avro);
    }

    static boolean isUtf8(ByteBuffer bytes) {
        try {
            UTF_8.newDecoder().decode(bytes);
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    /** Avro has nothing smaller than an int. */
    private static boolean isCutInteger(long value, LogicalType type) {
        return (type.is(LogicalTypeRoot.TINYINT) && value != (byte) value)
                || (type.is(LogicalTypeRoot.SMALLINT) && value != (short) value);
    }

    private static boolean fits(BigDecimal number, DecimalType type) {
        return number.signum() == 0
                || (scaleOf(number) <= type.getScale()
                        && number.precision() - number.scale()
                                <= type.getPrecision() - type.getScale());
    }

    private static int scaleOf(BigDecimal number) {
        return number.stripTrailingZeros().scale();
    }

    /** Too large becomes infinity, and too small zero. A number between is only rounded. */
    private static boolean isOutOfRange(String text, ToDoubleFunction<BigDecimal> rounding) {
        if (text.length() < 30 && !hasExponent(text)) {
            return false;
        }
        return isHuge(text)
                || number(text)
                        .filter(number -> number.signum() != 0)
                        .map(rounding::applyAsDouble)
                        .filter(rounded -> rounded == 0 || rounded.isInfinite())
                        .isPresent();
    }

    /** The formats move 30 February to the end of February, or into March. */
    private static boolean isImpossibleDate(String text) {
        Matcher date = DATE.matcher(text);
        if (!date.lookingAt()) {
            return false;
        }
        int month = Integer.parseInt(date.group(2));
        return month >= 1
                && month <= 12
                && !YearMonth.of(Integer.parseInt(date.group(1)), month)
                        .isValidDay(Integer.parseInt(date.group(3)));
    }

    private static boolean hasExponent(String text) {
        return text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
    }

    private static Optional<BigDecimal> number(String text) {
        try {
            return Optional.of(new BigDecimal(text.trim()));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }
}
