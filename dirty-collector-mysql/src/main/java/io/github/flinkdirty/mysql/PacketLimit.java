package io.github.flinkdirty.mysql;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.EntryJson;
import io.github.flinkdirty.text.Texts;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;

/**
 * Shares out the server's {@code max_allowed_packet} among the parts of an entry. The trace may
 * take a quarter, the message and the envelope an eighth each, and the payload gets the rest. All
 * must fit together, because the driver reads no larger row either.
 */
final class PacketLimit {

    /** The most bytes that a Java char takes in a statement, escaped or not. */
    static final int CHAR_BYTES = 3;

    /** Five names of 1,000 characters, the numbers, and the text of the statement. */
    private static final int REST_OF_THE_ROW_BYTES = 17 << 10;

    /** JSON writes a control character as six bytes. */
    private static final int JSON_BYTES_PER_BYTE = 6;

    private static final int EMPTY_ENVELOPE_BYTES = 200;

    private static final int LONGEST_UTF8_SEQUENCE = 4;

    final int bytes;
    private final int bytesPerPayloadByte;

    private PacketLimit(int bytes, int bytesPerPayloadByte) {
        this.bytes = bytes;
        this.bytesPerPayloadByte = bytesPerPayloadByte;
    }

    /** Each connection keeps the limit that its server had when it was opened. */
    static PacketLimit of(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT @@max_allowed_packet")) {
            row.next();
            return new PacketLimit(row.getInt(1), 1);
        }
    }

    /** The driver has refused to send a statement. The connection is still good. */
    static boolean isExceeded(SQLException error) {
        return error.getClass().getSimpleName().equals("PacketTooBigException");
    }

    /** For a statement that the server has not prepared, in which a byte may take two. */
    PacketLimit withEscaping() {
        return new PacketLimit(bytes, 2);
    }

    String message(DirtyDataEntry entry) {
        return Texts.cut(entry.getMessage(), bytes / 8 / CHAR_BYTES);
    }

    String trace(DirtyDataEntry entry) {
        return Texts.cut(entry.getCause().getStackTrace(), bytes / 4 / CHAR_BYTES);
    }

    byte[] envelope(DirtyDataEntry entry) {
        byte[] whole = EntryJson.toJson(entry.getEnvelope());
        int room = bytes / 8;
        return whole.length <= room
                ? whole
                : EntryJson.toJson(
                        entry.getEnvelope()
                                .cutTo((room - EMPTY_ENVELOPE_BYTES) / JSON_BYTES_PER_BYTE));
    }

    int payloadBytes(DirtyDataEntry entry) {
        int error = CHAR_BYTES * (message(entry).length() + trace(entry).length());
        int envelope =
                (int) Math.min(bytes / 8, JSON_BYTES_PER_BYTE * entry.getEnvelope().getSize());
        return Math.max(0, bytes - REST_OF_THE_ROW_BYTES - error - envelope) / bytesPerPayloadByte;
    }

    /** The entry's true size, which is stored beside it, marks a cut. Text stays text. */
    byte[] payload(DirtyDataEntry entry) {
        byte[] whole = entry.getPayload();
        int room = payloadBytes(entry);
        if (whole.length <= room) {
            return whole;
        }
        byte[] asText = Texts.cutUtf8(whole, room);
        return room - asText.length < LONGEST_UTF8_SEQUENCE ? asText : Arrays.copyOf(whole, room);
    }
}
