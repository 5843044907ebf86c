package io.github.flinkdirty.mysql;

import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.mysql.internal.Schema;
import io.github.flinkdirty.mysql.internal.Tables;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes into a table with ChunJun's seven columns. It has no key, so a batch is a transaction. */
final class ChunJunInserter implements Inserter {

    /** The session's zone is UTC too. */
    private static final DateTimeFormatter UTC_TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

    private final Map<String, TextColumn> columns;
    private final MultiRowInsert insert;

    ChunJunInserter(Connection connection, Tables tables) throws SQLException {
        columns = TextColumn.allOf(connection, tables);
        insert =
                new MultiRowInsert(
                        "INSERT INTO "
                                + tables.main()
                                + " ("
                                + String.join(", ", Schema.CHUNJUN_COLUMNS)
                                + ")",
                        Schema.CHUNJUN_COLUMNS.size(),
                        "");
        insert.rehearse(connection);
    }

    @Override
    public void insert(Connection connection, PacketLimit limit, List<DirtyDataEntry> batch)
            throws SQLException {
        List<@Nullable Object[]> rows = new ArrayList<>(batch.size());
        for (DirtyDataEntry entry : batch) {
            rows.add(
                    new @Nullable Object[] {
                        fit("job_id", entry.getJobId()), fit("job_name", entry.getJobName()),
                                fit("operator_name", entry.getOperatorName()),
                        fit("dirty_data", entry.getDirtyContent(), limit.payloadBytes(entry)),
                                fit("error_message", limit.message(entry) + limit.trace(entry)),
                                fit("field_name", entry.getFieldName()),
                        UTC_TIME.format(entry.getCreateTime())
                    });
        }
        // If this throws, the pool rolls back when it gets the connection back.
        connection.setAutoCommit(false);
        insert.execute(connection, limit, rows);
        connection.commit();
    }

    private @Nullable String fit(String column, @Nullable String value) {
        return fit(column, value, Integer.MAX_VALUE);
    }

    private @Nullable String fit(String column, @Nullable String value, int maxBytes) {
        TextColumn limits = columns.get(column);
        return value == null || limits == null ? value : limits.fit(value, maxBytes);
    }
}
