package io.github.flinkdirty.internal.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.util.StringUtils;

/**
 * What a text may spell. A string in a record is often another document, escaped or encoded, and
 * nothing says how. The readings are only searched, never stored, so a wrong guess can mask too
 * much but cannot garble a payload.
 */
final class Encodings {

    private static final int MAX_LAYERS = 12;

    private static final Pattern ESCAPE =
            Pattern.compile(
                    "(?<percent>(?:%\\p{XDigit}{2})++)"
                            + "|\\\\u(?<unicode>\\p{XDigit}{4})"
                            + "|(?:\\\\x|&#x)(?<hex>\\p{XDigit}{2,4}(?=;)|\\p{XDigit}{2});?"
                            + "|&#(?<decimal>\\d{1,5});"
                            + "|\\\\(?<backslash>[\\\\\"/nrt])"
                            + "|&amp;");

    /** Shorter runs are mostly words. */
    private static final int MIN_ENCODED_CHARS = 12;

    private static final Pattern BINARY_TO_TEXT =
            Pattern.compile("[A-Za-z0-9+/_-]{" + MIN_ENCODED_CHARS + ",}+={0,2}");

    private static final Pattern HEX = Pattern.compile("(?:0x)?((?:\\p{XDigit}{2})++)");
    private static final Pattern NOT_TEXT = Pattern.compile("[\\uFFFD\\p{Cc}&&[^\\s]]");

    /** Escapes first, because they may stand inside Base64, and a web form's {@code +} last. */
    private static final List<UnaryOperator<String>> LAYERS =
            List.of(
                    Encodings::unescape,
                    Encodings::decode,
                    text -> text.contains("=") ? text.replace('+', ' ') : text);

    private Encodings() {}

    /**
     * The text as it is, and after each layer is taken off. Throws {@link Uninspectable} if there
     * are too many.
     */
    static List<String> readingsOf(String text) {
        List<String> readings = new ArrayList<>(1);
        String reading = text;
        while (readings.size() <= MAX_LAYERS) {
            readings.add(reading);
            String next = peel(reading);
            if (next.equals(reading)) {
                return readings;
            }
            reading = next;
        }
        throw new Uninspectable();
    }

    private static String peel(String text) {
        for (UnaryOperator<String> layer : LAYERS) {
            String peeled = layer.apply(text);
            if (!peeled.equals(text)) {
                return peeled;
            }
        }
        return text;
    }

    private static String unescape(String text) {
        if (text.indexOf('%') < 0 && text.indexOf('\\') < 0 && text.indexOf('&') < 0) {
            return text;
        }
        Matcher escape = ESCAPE.matcher(text);
        return escape.replaceAll(unused -> Matcher.quoteReplacement(meaningOf(escape)));
    }

    private static String meaningOf(Matcher escape) {
        if (escape.group("percent") != null) {
            return URLDecoder.decode(escape.group(), UTF_8);
        } else if (escape.group("unicode") != null) {
            return Character.toString(Integer.parseInt(escape.group("unicode"), 16));
        } else if (escape.group("hex") != null) {
            return Character.toString(Integer.parseInt(escape.group("hex"), 16));
        } else if (escape.group("decimal") != null) {
            return Character.toString(Integer.parseInt(escape.group("decimal")));
        } else if (escape.group("backslash") != null) {
            return String.valueOf(
                    "\\\"/\n\r\t".charAt("\\\"/nrt".indexOf(escape.group("backslash"))));
        }
        return "&";
    }

    private static String decode(String text) {
        if (text.length() < MIN_ENCODED_CHARS) {
            return text;
        }
        return BINARY_TO_TEXT
                .matcher(text)
                .replaceAll(run -> Matcher.quoteReplacement(textIn(run)));
    }

    /** A run that does not decode to text is a word, an id or binary data, and stays. */
    private static String textIn(MatchResult run) {
        Matcher hex = HEX.matcher(run.group());
        String base64 = run.group().replace("=", "").replace('-', '+').replace('_', '/');
        if (base64.length() % 4 == 1) {
            return run.group();
        }
        byte[] bytes =
                hex.matches()
                        ? StringUtils.hexStringToByte(hex.group(1))
                        : Base64.getDecoder().decode(base64);
        String decoded = new String(bytes, UTF_8);
        return NOT_TEXT.matcher(decoded).find() ? run.group() : decoded;
    }
}
