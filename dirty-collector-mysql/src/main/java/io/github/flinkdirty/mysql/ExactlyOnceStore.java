package io.github.flinkdirty.mysql;

import io.github.flinkdirty.entry.Cause;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.internal.capture.LruMap;
import io.github.flinkdirty.internal.flink.Subtask;
import io.github.flinkdirty.mysql.internal.Tables;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes into our own tables, where each entry has a key and a second insert changes nothing. */
final class ExactlyOnceStore implements EntryStore {

    private static final int CAUSES_REMEMBERED = 10_000;

    private final WriterRow writer;
    private final RepeatedFailures repeated;
    private final MultiRowInsert causes;
    private final MultiRowInsert entries;
    private final Map<Long, Boolean> storedCauses = new LruMap<>(CAUSES_REMEMBERED);

    ExactlyOnceStore(Connection connection, Tables tables, Subtask subtask, long createdMillis)
            throws SQLException {
        String intoCause = "INSERT INTO " + tables.cause() + " (id, exception_class, stack_trace)";
        String intoEntry =
                "INSERT INTO "
                        + tables.entry()
                        + " (writer_id, seq, epoch, cause_id, created_ms, stage, field_name,"
                        + " source_position, message, payload, payload_kind, payload_size, fatal)";
        // Not INSERT IGNORE, which would also turn a value that does not fit into a silent cut.
        causes = new MultiRowInsert(intoCause, 3, " ON DUPLICATE KEY UPDATE id = id");
        entries = new MultiRowInsert(intoEntry, 13, " ON DUPLICATE KEY UPDATE seq = seq");
        repeated = new RepeatedFailures(tables);
        causes.rehearse(connection);
        entries.rehearse(connection);
        writer = new WriterRow(connection, tables, subtask, createdMillis);
    }

    @Override
    public void insert(Connection connection, PacketLimit limit, List<DirtyDataEntry> batch)
            throws SQLException {
        if (!writer.confirm(connection)) {
            storedCauses.clear();
        }
        // Sorted, so that subtasks that insert the same causes lock them in the same order.
        Map<Long, @Nullable Object[]> newCauses = new TreeMap<>();
        for (DirtyDataEntry entry : batch) {
            Cause cause = entry.getCause();
            if (storedCauses.get(cause.getFingerprint()) == null) {
                newCauses.computeIfAbsent(
                        cause.getFingerprint(),
                        id -> new Object[] {id, cause.getExceptionClass(), limit.trace(entry)});
            }
        }
        causes.execute(connection, limit, new ArrayList<>(newCauses.values()));
        newCauses.keySet().forEach(id -> storedCauses.put(id, true));

        List<@Nullable Object[]> rows = new ArrayList<>(batch.size());
        for (DirtyDataEntry entry : repeated.storeInPlace(connection, limit, batch)) {
            rows.add(rowOf(entry, limit));
        }
        entries.execute(connection, limit, rows);
    }

    private @Nullable Object[] rowOf(DirtyDataEntry entry, PacketLimit limit) {
        return new @Nullable Object[] {
            writer.id(),
            entry.getSequence(),
            entry.getLastCheckpointId(),
            entry.getCause().getFingerprint(),
            entry.getCreateTime().toEpochMilli(),
            entry.getStage(),
            entry.getFieldName(),
            entry.getPosition(),
            limit.message(entry),
            limit.payload(entry),
            entry.getPayloadKind().name().toLowerCase(Locale.ROOT),
            entry.getPayloadSize(),
            entry.isFatal()
        };
    }

    @Override
    public void recordLimitReached(Connection connection, String reason) throws SQLException {
        writer.recordLimitReached(connection, reason);
    }
}
