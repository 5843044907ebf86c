package io.github.flinkdirty.mysql.internal.read;

import io.github.flinkdirty.entry.Cause;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.entry.EntryJson;
import io.github.flinkdirty.entry.Envelope;
import io.github.flinkdirty.entry.PayloadKind;
import io.github.flinkdirty.mysql.internal.EntryKey;
import io.github.flinkdirty.store.EntryStore.Cursor;
import io.github.flinkdirty.store.EntryStore.Detail;
import io.github.flinkdirty.store.StoredEntry;
import io.github.flinkdirty.store.StoredEntry.Status;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads rows of our tables as entries. */
final class EntryRows {

    private static final int PAGE_ENTRIES = 1000;
    private static final long PAGE_BYTES = 1 << 20;

    private final OwnTables store;

    EntryRows(OwnTables store) {
        this.store = store;
    }

    /** The SQL for as much of a payload as is needed. */
    static String payload(String bytes, Detail detail) {
        if (detail == Detail.OUTLINE) {
            return "''";
        }
        return detail == Detail.PREVIEW
                ? "LEFT(" + bytes + ", " + Detail.PREVIEW_BYTES + ")"
                : bytes;
    }

    static Status statusOf(String column) {
        return Status.valueOf(column.toUpperCase(Locale.ROOT));
    }

    /** The SQL for an entry's envelope, which is NULL if it has none. */
    static String envelope(OwnTables store) {
        return store.extended
                ? "(SELECT envelope FROM "
                        + store.db.tables.message()
                        + " m WHERE m.writer_id = e.writer_id AND m.seq = e.seq)"
                : "NULL";
    }

    /** Those that meet the condition, in the order of their keys. */
    List<StoredEntry> read(List<EntryKey> keys, Condition where, Detail detail) throws IOException {
        return read(
                store.byKey()
                        + " STRAIGHT_JOIN "
                        + store.db.tables.writer()
                        + " w ON w.id = writer_id",
                Condition.ofKeys(keys).and(where),
                detail,
                "ORDER BY writer_id, seq");
    }

    /** The condition is on {@link OwnTables#joined}. */
    List<StoredEntry> read(Condition where, Detail detail, String tail) throws IOException {
        return read(store.joined(), where, detail, tail);
    }

    /** Learns the sizes first, so that no page is larger than it should be. */
    Cursor pages(KeyRanges ranges, Condition selected, Detail detail) {
        String size =
                String.format(
                        "LENGTH(message) + LENGTH(%s) + IFNULL(LENGTH(%s), 0) + IFNULL(LENGTH(%s),"
                                + " 0)",
                        payload("payload", detail), envelope(detail), trace(detail));
        KeyWalk walk = new KeyWalk(store, ranges, selected, size, PAGE_ENTRIES);
        Deque<KeyWalk.Found> found = new ArrayDeque<>();
        return new Cursor() {
            @Override
            public Optional<List<StoredEntry>> nextPage() throws IOException {
                if (found.isEmpty()) {
                    if (!walk.hasNext()) {
                        return Optional.empty();
                    }
                    found.addAll(walk.next());
                }
                List<EntryKey> keys = new ArrayList<>();
                long bytes = 0;
                while (!found.isEmpty()
                        && (keys.isEmpty() || bytes + found.element().size <= PAGE_BYTES)) {
                    bytes += found.element().size;
                    keys.add(found.remove().key);
                }
                return Optional.of(keys.isEmpty() ? List.of() : read(keys, selected, detail));
            }

            @Override
            public void close() {}
        };
    }

    private String envelope(Detail detail) {
        return detail == Detail.PAYLOAD || detail == Detail.EVERYTHING ? envelope(store) : "NULL";
    }

    private String trace(Detail detail) {
        return detail == Detail.EVERYTHING ? ofCause("stack_trace") : "NULL";
    }

    /** By subquery: for a join the server would read and sort all of a writer's entries. */
    private String ofCause(String column) {
        return "(SELECT "
                + column
                + " FROM "
                + store.db.tables.cause()
                + " c WHERE c.id = cause_id)";
    }

    private List<StoredEntry> read(String from, Condition where, Detail detail, String tail)
            throws IOException {
        String writerKey =
                store.extended
                        ? "(SELECT writer_key FROM "
                                + store.db.tables.lineage()
                                + " l WHERE l.writer_id = w.id)"
                        : "NULL";
        return store.db.query(
                "SELECT writer_id, seq, epoch, created_ms, job_id, job_name, operator_name,"
                        + " subtask, stage, field_name, source_position, cause_id, message, status,"
                        + " failed_replays, fatal, payload_kind, payload_size, LENGTH(payload) AS"
                        + " stored_size, "
                        + (OwnTables.LIVE + " AS live, ")
                        + ("IFNULL(" + writerKey + ", '') AS writer_key, ")
                        + (payload("payload", detail) + " AS bytes, ")
                        + (envelope(detail) + " AS envelope, ")
                        + ("IFNULL(" + ofCause("exception_class") + ", '') AS class, ")
                        + ("IFNULL(" + trace(detail) + ", '') AS trace FROM " + from),
                where,
                tail,
                EntryRows::entryOf);
    }

    private static StoredEntry entryOf(ResultSet row) throws SQLException {
        EntryKey key = new EntryKey(row.getLong("writer_id"), row.getLong("seq"));
        DirtyDataEntry entry =
                DirtyDataEntry.builder()
                        .origin(
                                row.getString("job_id"),
                                row.getString("job_name"),
                                row.getString("operator_name"))
                        .writer(row.getString("writer_key"), row.getInt("subtask"))
                        .sequence(key.seq)
                        .lastCheckpointId(row.getLong("epoch"))
                        .createTime(Instant.ofEpochMilli(row.getLong("created_ms")))
                        .stage(row.getString("stage"))
                        .fieldName(row.getString("field_name"))
                        .position(row.getString("source_position"))
                        .payload(
                                PayloadKind.valueOf(
                                        row.getString("payload_kind").toUpperCase(Locale.ROOT)),
                                row.getBytes("bytes"),
                                row.getLong("payload_size"))
                        .envelope(envelopeOf(key, row.getBytes("envelope")))
                        .error(
                                row.getString("message"),
                                new Cause(
                                        row.getString("class"),
                                        row.getString("trace"),
                                        row.getLong("cause_id")))
                        .fatal(row.getBoolean("fatal"))
                        .build();
        return StoredEntry.builder(key.toString(), entry)
                .status(statusOf(row.getString("status")))
                .failedReplays(row.getInt("failed_replays"))
                .superseded(!row.getBoolean("live"))
                .storedSize(row.getLong("stored_size"))
                .build();
    }

    private static Envelope envelopeOf(EntryKey key, byte @Nullable [] json) throws SQLException {
        try {
            return json == null ? Envelope.NONE : EntryJson.envelopeFromJson(json);
        } catch (IOException e) {
            throw new SQLException(
                    "The key and headers of entry " + key + " cannot be read: " + e.getMessage(),
                    e);
        }
    }
}
