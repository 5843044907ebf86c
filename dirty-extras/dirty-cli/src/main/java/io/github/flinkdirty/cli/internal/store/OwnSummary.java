package io.github.flinkdirty.cli.internal.store;

import io.github.flinkdirty.cli.internal.summary.Failure;
import io.github.flinkdirty.cli.internal.summary.Slice;
import io.github.flinkdirty.cli.internal.summary.Stop;
import io.github.flinkdirty.cli.internal.summary.Summary;
import io.github.flinkdirty.cli.internal.summary.Timeline;
import io.github.flinkdirty.mysql.internal.read.Condition;
import io.github.flinkdirty.mysql.internal.read.EntryFilter;
import io.github.flinkdirty.mysql.internal.read.Writer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a summary from our tables: GROUP BY without joins, and names added afterwards. */
final class OwnSummary {

    private static final long KEYS_PER_SCAN = 50_000;

    private final OwnTables store;
    private final EntryFilter filter;
    private final List<Writer> writers = new ArrayList<>();
    private final Map<Long, String> classes = new HashMap<>();

    OwnSummary(OwnTables store, EntryFilter filter) {
        this.store = store;
        this.filter = filter;
    }

    Summary read(int maxSteps) throws SQLException, IOException {
        List<Writer> all = store.writers(filter);
        all.stream().filter(Writer::hasEntries).forEach(writers::add);
        Rows.stream(
                store.connection,
                "SELECT id, exception_class FROM " + store.tables.cause(),
                new Object[0],
                row -> classes.put(row.getLong(1), row.getString(2).intern()));

        Summary summary = new Summary(timeline(maxSteps));
        Condition selected = filter.onEntries(store.connection, store.tables);
        List<Scans.Scan> scans = new ArrayList<>();
        long keys = 0;
        for (Writer writer : writers) {
            keys += writer.lastSeq - writer.firstSeq;
            for (long from = writer.firstSeq; from <= writer.lastSeq; from += KEYS_PER_SCAN) {
                Condition where =
                        writer.liveEntries()
                                .and("seq >= ? AND seq < ?", from, from + KEYS_PER_SCAN)
                                .and(selected);
                scans.add(connection -> count(connection, writer, where, summary));
            }
        }
        Scans.runAll(scans, store.connection, store.more, keys / KEYS_PER_SCAN);
        for (Writer writer : all) {
            addStop(writer, summary);
        }
        return summary;
    }

    private Timeline timeline(int maxSteps) {
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        for (Writer writer : writers) {
            long from =
                    Math.max(
                            writer.firstMillis,
                            filter.since == null ? 0 : filter.since.toEpochMilli());
            long to =
                    Math.min(
                            writer.lastMillis,
                            filter.until == null ? Long.MAX_VALUE : filter.until.toEpochMilli());
            if (from <= to) {
                first = Math.min(first, from);
                last = Math.max(last, to);
            }
        }
        return Timeline.covering(first, last, maxSteps);
    }

    /** Writer by writer, which the server does faster than all at once with a longer group key. */
    private void count(Connection connection, Writer writer, Condition where, Summary summary)
            throws SQLException, IOException {
        Rows.stream(
                connection,
                "SELECT cause_id, CAST(stage AS BINARY), CAST(field_name AS BINARY), status,"
                        + " created_ms DIV "
                        + summary.timeline.stepMillis
                        + ", COUNT(*), MIN(created_ms), MAX(created_ms), MAX(seq) FROM "
                        + store.tables.entry()
                        + " WHERE "
                        + where.sql()
                        + " GROUP BY 1, 2, 3, 4, 5",
                where.parameters(),
                row -> add(writer, row, summary));
    }

    private void add(Writer writer, ResultSet row, Summary summary) throws SQLException {
        summary.add(
                writer.jobId,
                writer.jobName,
                new Failure(
                        writer.operatorName,
                        Rows.text(row, 2),
                        Rows.text(row, 3),
                        classes.getOrDefault(row.getLong(1), "")),
                new Slice(
                        row.getString(4),
                        row.getLong(6),
                        row.getLong(7),
                        row.getLong(8),
                        OwnTables.byKey(writer.id, row.getLong(9))));
    }

    /** A share can pass its limit without an entry to blame, and so can a replayed entry. */
    private void addStop(Writer writer, Summary summary) {
        boolean stopped = writer.lastIsFatal || writer.limitReached != null;
        if (stopped && (filter.job != null || summary.hasJob(writer.jobId))) {
            summary.addStop(
                    new Stop(
                            writer.jobId,
                            writer.jobName,
                            writer.limitReached,
                            writer.lastIsFatal
                                    ? OwnTables.byKey(writer.id, writer.lastSeq)
                                    : null));
        }
    }
}
