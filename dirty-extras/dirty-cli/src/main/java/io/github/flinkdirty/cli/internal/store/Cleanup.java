package io.github.flinkdirty.cli.internal.store;

import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.read.Condition;
import io.github.flinkdirty.mysql.internal.read.EntryFilter;
import io.github.flinkdirty.mysql.internal.read.Writer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Discards and deletes beside running jobs. Entries are found by reads that lock nothing, and are
 * changed by key, a chunk to a transaction, so no lock is held for long or covers a new entry.
 */
public final class Cleanup {

    /** What was changed, or would have been. */
    public static final class Outcome {
        public long entries;

        /** Those of them that nobody had replayed or discarded. */
        public long open;
    }

    /**
     * From 1,000 values on, MariaDB turns an IN list into a join that scans and locks the writer.
     */
    private static final int CHUNK = 500;

    private final OwnTables store;
    private final String entries;

    Cleanup(OwnTables store) {
        this.store = store;
        this.entries = store.tables.entry() + " e FORCE INDEX (PRIMARY)";
    }

    /** Discards the open entries that the filter selects; of the given ids, if there are any. */
    public Outcome discard(
            EntryFilter filter, List<String> ids, boolean dryRun, LongConsumer progress)
            throws SQLException {
        Condition open = filter.onEntries(store.connection, store.tables).and("status = 'open'");
        if (!ids.isEmpty()) {
            StringJoiner named = new StringJoiner(" OR ");
            List<Object> keys = new ArrayList<>();
            for (String id : ids) {
                if (store.find(id, Detail.PREVIEW).isEmpty()) {
                    throw new SQLException("There is no entry " + id + ". Nothing was discarded.");
                }
                Condition key = OwnTables.byId(id);
                named.add(key.sql());
                keys.addAll(List.of(key.parameters()));
            }
            open = open.and(named.toString(), keys.toArray());
        }
        Outcome outcome = new Outcome();
        String change = dryRun ? null : "UPDATE " + entries + " SET status = 'discarded'";
        for (Writer writer : store.writersWithEntries(filter)) {
            walk(writer, writer.liveEntries().and(open), change, outcome, progress);
        }
        return outcome;
    }

    /**
     * Deletes what the filter selects, entries hidden by a restart included. Writers and causes
     * stay: they are few, and a running job counts on those that it has stored.
     */
    public Outcome purge(EntryFilter filter, boolean dryRun, LongConsumer progress)
            throws SQLException {
        Condition selected = filter.onEntries(store.connection, store.tables);
        Outcome outcome = new Outcome();
        // The one form of DELETE that takes an index hint. A scan would lock the end of the table.
        String change = dryRun ? null : "DELETE e FROM " + entries;
        for (Writer writer : store.writersWithEntries(filter)) {
            walk(writer, writer.entries().and(selected), change, outcome, progress);
        }
        return outcome;
    }

    private void walk(
            Writer writer,
            Condition where,
            @Nullable String change,
            Outcome outcome,
            LongConsumer progress)
            throws SQLException {
        for (long after = 0; after < writer.lastSeq; ) {
            Condition next = where.and("seq > ? AND seq <= ?", after, writer.lastSeq);
            List<Map.Entry<Long, Boolean>> chunk =
                    Sql.query(
                            store.connection,
                            String.format(
                                    "SELECT seq, status = 'open' AND epoch < %s FROM %s WHERE %s"
                                            + " ORDER BY seq LIMIT %s",
                                    writer.cutoffEpoch, entries, next.sql(), CHUNK),
                            row -> Map.entry(row.getLong(1), row.getBoolean(2)),
                            next.parameters());
            if (chunk.isEmpty()) {
                return;
            }
            Condition keys =
                    where.and(
                            "seq IN (" + Sql.repeat("?", chunk.size()) + ")",
                            chunk.stream().map(Map.Entry::getKey).toArray());
            outcome.entries +=
                    change == null
                            ? chunk.size()
                            : Sql.update(
                                    store.connection,
                                    change + " WHERE " + keys.sql(),
                                    keys.parameters());
            outcome.open += chunk.stream().filter(Map.Entry::getValue).count();
            progress.accept(outcome.entries);
            after = chunk.get(chunk.size() - 1).getKey();
        }
    }
}
