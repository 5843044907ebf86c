package io.github.flinkdirty.mysql;

import io.github.flinkdirty.mysql.internal.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Inserts many rows with one statement, whatever the URL says, and within the packet limit. */
final class MultiRowInsert {

    /** Larger statements are no faster, and cost memory on both sides. */
    private static final long LARGEST_STATEMENT_BYTES = 4 << 20;

    /** What a server-side prepared statement takes. */
    private static final int MAX_PARAMETERS = 65_535;

    private static final int STATEMENT_OVERHEAD_BYTES = 1024;
    private static final int VALUE_OVERHEAD_BYTES = 24;

    private final String head;
    private final int columns;
    private final String tail;

    /** The statement is {@code head}, then the values, then {@code tail}. */
    MultiRowInsert(String head, int columns, String tail) {
        this.head = head;
        this.columns = columns;
        this.tail = tail;
    }

    /** Inserts no row, but fails as an insert would: for a missing column or grant. */
    void rehearse(Connection connection) throws SQLException {
        Sql.update(
                connection,
                head + " SELECT " + Sql.repeat("NULL", columns) + " FROM DUAL WHERE FALSE" + tail);
    }

    void execute(Connection connection, PacketLimit limit, List<@Nullable Object[]> rows)
            throws SQLException {
        long maxBytes = Math.min(LARGEST_STATEMENT_BYTES, limit.bytes - STATEMENT_OVERHEAD_BYTES);
        List<@Nullable Object> values = new ArrayList<>();
        int rowCount = 0;
        long bytes = 0;
        for (@Nullable Object[] next : rows) {
            long size = sizeInSql(next);
            if (rowCount > 0
                    && (bytes + size > maxBytes || values.size() + next.length > MAX_PARAMETERS)) {
                send(connection, rowCount, values);
                rowCount = 0;
                bytes = 0;
            }
            Collections.addAll(values, next);
            rowCount++;
            bytes += size;
        }
        if (rowCount > 0) {
            send(connection, rowCount, values);
        }
    }

    private void send(Connection connection, int rowCount, List<@Nullable Object> values)
            throws SQLException {
        Sql.update(
                connection,
                head
                        + " VALUES "
                        + Sql.repeat("(" + Sql.repeat("?", columns) + ")", rowCount)
                        + tail,
                values.toArray());
        values.clear();
    }

    /** At most: the driver may send bytes as hex digits, and a character as three bytes. */
    private static long sizeInSql(@Nullable Object[] values) {
        long bytes = 0;
        for (Object value : values) {
            bytes += VALUE_OVERHEAD_BYTES;
            if (value instanceof byte[]) {
                bytes += 2L * ((byte[]) value).length;
            } else if (value instanceof String) {
                bytes += (long) PacketLimit.CHAR_BYTES * ((String) value).length();
            }
        }
        return bytes;
    }
}
