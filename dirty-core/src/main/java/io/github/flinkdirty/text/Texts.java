package io.github.flinkdirty.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.apache.flink.annotation.PublicEvolving;

/** Marked cuts, and escaping for logs and terminals. */
@PublicEvolving
public final class Texts {

    private Texts() {}

    /** Returns at most {@code maxChars} characters; a cut ends in a mark with the true length. */
    public static String cut(String text, int maxChars) {
        if (text.length() <= maxChars) {
            return text;
        }
        String mark = cutMark(text.length(), "chars");
        int end = Math.max(0, maxChars - mark.length());
        if (end > 0 && Character.isHighSurrogate(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(0, end) + mark;
    }

    /** The mark that ends a text which was cut from the given size. */
    public static String cutMark(long trueSize, String unit) {
        return "...[cut from " + trueSize + " " + unit + "]";
    }

    /** Returns the longest prefix of at most {@code maxBytes} that splits no UTF-8 character. */
    public static byte[] cutUtf8(byte[] utf8, int maxBytes) {
        if (utf8.length <= maxBytes) {
            return utf8;
        }
        int end = maxBytes;
        while (end > 0 && (utf8[end] & 0xC0) == 0x80) {
            end--;
        }
        return Arrays.copyOf(utf8, end);
    }

    /** Escapes whatever could break a line, move a cursor or reorder text. */
    public static String oneLine(String text) {
        StringBuilder line = new StringBuilder(text.length());
        text.codePoints().forEach(c -> appendEscaped(line, c));
        return line.toString();
    }

    private static void appendEscaped(StringBuilder line, int c) {
        int named = "\n\r\t".indexOf(c);
        if (named >= 0) {
            line.append('\\').append("nrt".charAt(named));
            return;
        }
        switch (Character.getType(c)) {
            case Character.CONTROL:
            case Character.FORMAT:
            case Character.SURROGATE:
            case Character.LINE_SEPARATOR:
            case Character.PARAGRAPH_SEPARATOR:
                line.append(String.format("\\u%04X", c));
                break;
            default:
                line.appendCodePoint(c);
        }
    }

    /** Shows bytes as text if they are valid UTF-8, else as {@code 0x} and hex digits. */
    public static String textOrHex(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : hex(bytes);
    }

    /** Returns {@code 0x} and two hex digits for each byte. */
    public static String hex(byte[] bytes) {
        StringBuilder hex = new StringBuilder(2 + 2 * bytes.length).append("0x");
        for (byte b : bytes) {
            hex.append("0123456789ABCDEF".charAt((b >> 4) & 15))
                    .append("0123456789ABCDEF".charAt(b & 15));
        }
        return hex.toString();
    }
}
