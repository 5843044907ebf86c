package io.github.flinkdirty.cli.internal.store;

import io.github.flinkdirty.cli.internal.summary.Summary;
import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.Tables;
import io.github.flinkdirty.mysql.internal.read.Condition;
import io.github.flinkdirty.mysql.internal.read.EntryFilter;
import io.github.flinkdirty.mysql.internal.read.Writer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Our own tables. The view would do, but it decodes every payload and cannot be paged by key; these
 * queries go writer by writer along the entry table's only index.
 */
final class OwnTables implements Store {

    private static final Pattern ID = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

    /** How far a writer's times may run backwards, as when its clock is set. */
    private static final long CLOCK_SLACK_MILLIS = 60_000;

    final Connection connection;
    final Tables tables;
    final Connector more;

    OwnTables(Connection connection, Tables tables, Connector more) {
        this.more = more;
        this.connection = connection;
        this.tables = tables;
    }

    @Override
    public Summary summarize(EntryFilter filter, int maxSteps) throws SQLException, IOException {
        return new OwnSummary(this, filter).read(maxSteps);
    }

    @Override
    public List<Entry> newest(EntryFilter filter, int limit) throws SQLException {
        Condition selected = filter.onEntries(connection, tables);
        List<Writer> writers = writersWithEntries(filter);
        writers.sort(Comparator.comparingLong((Writer writer) -> writer.lastMillis).reversed());
        List<Entry> newest = new ArrayList<>();
        for (Writer writer : writers) {
            if (newest.size() == limit
                    && newest.get(limit - 1).createdMillis >= writer.lastMillis) {
                break;
            }
            Condition where = writer.liveEntries().and(selected);
            if (filter.since != null) {
                long since = filter.since.toEpochMilli() - CLOCK_SLACK_MILLIS;
                where = where.and("seq >= ?", firstSeqFrom(writer, since));
            }
            if (filter.until != null) {
                long until = filter.until.toEpochMilli() + CLOCK_SLACK_MILLIS;
                where = where.and("seq < ?", firstSeqFrom(writer, until));
            }
            newest.addAll(read(where, Detail.PREVIEW, " ORDER BY seq DESC LIMIT " + limit));
            newest.sort(Comparator.comparingLong((Entry entry) -> entry.createdMillis).reversed());
            newest.subList(Math.min(limit, newest.size()), newest.size()).clear();
        }
        return newest;
    }

    @Override
    public Optional<Entry> find(String id, Detail detail) throws SQLException {
        return read(byId(id), detail, "").stream().findFirst();
    }

    @Override
    public Optional<Entry> sample(Condition pointer) throws SQLException {
        return read(pointer, Detail.PREVIEW, "").stream().findFirst();
    }

    @Override
    public void export(EntryFilter filter, Detail detail, EntrySink sink)
            throws SQLException, IOException {
        Condition selected = filter.onEntries(connection, tables);
        for (Writer writer : writersWithEntries(filter)) {
            Condition where = writer.liveEntries().and(selected).and("seq <= ?", writer.lastSeq);
            Rows.stream(
                    connection,
                    select(where, detail) + " ORDER BY seq",
                    where.parameters(),
                    row -> sink.accept(entryOf(row)));
        }
    }

    @Override
    public Cleanup cleanup() {
        return new Cleanup(this);
    }

    /** A misspelt job must not pass for a job without dirty records. */
    List<Writer> writers(EntryFilter filter) throws SQLException {
        List<Writer> writers = Writer.find(connection, tables, filter.onOrigin());
        if (writers.isEmpty() && (filter.job != null || filter.operator != null)) {
            List<String> wanted = new ArrayList<>();
            if (filter.job != null) {
                wanted.add("job with the id or name '" + filter.job + "'");
            }
            if (filter.operator != null) {
                wanted.add("operator '" + filter.operator + "'");
            }
            throw new SQLException(
                    tables.main()
                            + " knows no "
                            + String.join(" that has an ", wanted)
                            + ". A summary without filters shows the names.");
        }
        return writers;
    }

    List<Writer> writersWithEntries(EntryFilter filter) throws SQLException {
        List<Writer> writers = new ArrayList<>(writers(filter));
        writers.removeIf(writer -> !writer.hasEntries());
        return writers;
    }

    static Condition byId(String id) {
        Matcher key = ID.matcher(id);
        if (!key.matches()) {
            throw new IllegalArgumentException(
                    "'" + id + "' is not the id of an entry. Ids look like 3-17; list shows them.");
        }
        return byKey(Long.parseLong(key.group(1)), Long.parseLong(key.group(2)));
    }

    static Condition byKey(long writer, long seq) {
        return Condition.ALWAYS.and("writer_id = ? AND seq = ?", writer, seq);
    }

    /** Time has no index, but it rises with the key, so a binary search finds its place. */
    private long firstSeqFrom(Writer writer, long millis) throws SQLException {
        if (millis <= writer.firstMillis) {
            return writer.firstSeq;
        }
        long low = millis > writer.lastMillis ? writer.lastSeq + 1 : writer.firstSeq;
        long high = writer.lastSeq + 1;
        while (low < high) {
            long middle = (low + high) >>> 1;
            List<Long> time =
                    Sql.query(
                            connection,
                            "SELECT created_ms FROM "
                                    + tables.entry()
                                    + " WHERE writer_id = ? AND seq >= ? ORDER BY seq LIMIT 1",
                            row -> row.getLong(1),
                            writer.id,
                            middle);
            if (time.isEmpty() || time.get(0) >= millis) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private List<Entry> read(Condition where, Detail detail, String order) throws SQLException {
        return Sql.query(
                connection, select(where, detail) + order, OwnTables::entryOf, where.parameters());
    }

    /** Causes by subquery: for a join the server would read and sort all of a writer's entries. */
    private String select(Condition where, Detail detail) {
        String ofCause = " FROM " + tables.cause() + " c WHERE c.id = cause_id)";
        return "SELECT writer_id, seq, created_ms, job_id, job_name, operator_name, subtask, stage,"
                + " field_name, source_position, cause_id, message, IF(epoch < cutoff_epoch,"
                + " status, 'superseded') AS state, failed_replays, fatal, payload_kind,"
                + " payload_size, LENGTH(payload) AS stored_size, "
                + (detail.payload("payload") + " AS bytes, ")
                + ("IFNULL((SELECT exception_class" + ofCause + ", '') AS class, ")
                + (detail == Detail.EVERYTHING ? "(SELECT stack_trace" + ofCause : "NULL")
                + (" AS trace FROM " + tables.writer() + " w")
                + (" STRAIGHT_JOIN " + tables.entry() + " e ON writer_id = w.id")
                + (" WHERE " + where.sql());
    }

    private static Entry entryOf(ResultSet row) throws SQLException {
        Entry entry = new Entry();
        entry.id = row.getLong("writer_id") + "-" + row.getLong("seq");
        entry.createdMillis = row.getLong("created_ms");
        entry.jobId = row.getString("job_id");
        entry.jobName = row.getString("job_name");
        entry.operator = row.getString("operator_name");
        entry.subtask = row.getInt("subtask");
        entry.stage = row.getString("stage");
        entry.field = row.getString("field_name");
        entry.position = row.getString("source_position");
        entry.cause = row.getString("class");
        String hex = Long.toHexString(row.getLong("cause_id"));
        entry.fingerprint = "0".repeat(16 - hex.length()) + hex;
        entry.message = row.getString("message");
        entry.trace = row.getString("trace");
        entry.status = row.getString("state");
        entry.failedReplays = row.getInt("failed_replays");
        entry.fatal = row.getBoolean("fatal");
        entry.payload = row.getBytes("bytes");
        entry.payloadKind = row.getString("payload_kind");
        entry.payloadSize = row.getLong("payload_size");
        entry.storedSize = row.getLong("stored_size");
        return entry;
    }
}
