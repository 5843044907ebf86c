package io.github.flinkdirty.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.Tables;
import io.github.flinkdirty.text.Texts;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/** What a text column of someone else's table can hold. */
final class TextColumn {

    private final int maxChars;
    private final int maxBytes;
    private final IntPredicate canHold;

    private TextColumn(long maxChars, long maxBytes, String characterSet) {
        this.maxChars = (int) Math.min(Integer.MAX_VALUE, maxChars);
        this.maxBytes = (int) Math.min(Integer.MAX_VALUE, maxBytes);
        this.canHold = repertoire(characterSet);
    }

    /** The text columns of the main table, by their names in lower case. */
    static Map<String, TextColumn> allOf(Connection connection, Tables tables) throws SQLException {
        return Sql.query(
                        connection,
                        "SELECT column_name, character_maximum_length, character_octet_length,"
                            + " character_set_name FROM information_schema.columns WHERE"
                            + " table_schema = ? AND table_name = ? AND character_set_name IS NOT"
                            + " NULL",
                        row ->
                                Map.entry(
                                        row.getString(1).toLowerCase(Locale.ROOT),
                                        new TextColumn(
                                                row.getLong(2), row.getLong(3), row.getString(4))),
                        tables.database(),
                        tables.name())
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Escapes what the character set lacks, and cuts with a mark to the column or the room. */
    String fit(String value, int roomBytes) {
        int bytes = Math.min(maxBytes, roomBytes);
        String text = value.codePoints().allMatch(canHold) ? value : escape(value);
        int chars = maxChars;
        if (3L * text.length() > bytes) {
            // Bytes are counted in UTF-8, which needs no fewer than latin1 or gbk.
            byte[] utf8 = text.getBytes(UTF_8);
            chars = Math.min(chars, new String(Texts.cutUtf8(utf8, bytes), UTF_8).length());
        }
        return Texts.cut(text, chars);
    }

    private String escape(String value) {
        return value.codePoints()
                .mapToObj(
                        c -> canHold.test(c) ? Character.toString(c) : String.format("\\u%04X", c))
                .collect(Collectors.joining());
    }

    private static IntPredicate repertoire(String characterSet) {
        if (characterSet.equals("utf8mb4")) {
            return c -> true;
        } else if (characterSet.startsWith("utf8")) {
            return Character::isBmpCodePoint;
        }
        // MySQL's latin1 is the Windows code page.
        String javaName = characterSet.equals("latin1") ? "windows-1252" : characterSet;
        CharsetEncoder encoder =
                (Charset.isSupported(javaName)
                                ? Charset.forName(javaName)
                                : StandardCharsets.US_ASCII)
                        .newEncoder();
        return c -> c < 128 || encoder.canEncode(Character.toString(c));
    }
}
