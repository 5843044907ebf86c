package io.github.flinkdirty.mysql.replay;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.mysql.internal.MysqlOptions;
import io.github.flinkdirty.mysql.internal.ReplayTicket;
import io.github.flinkdirty.mysql.internal.Schema;
import io.github.flinkdirty.mysql.internal.SharedPool;
import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.Tables;
import io.github.flinkdirty.mysql.internal.read.Condition;
import io.github.flinkdirty.mysql.internal.read.EntryFilter;
import io.github.flinkdirty.mysql.internal.read.Writer;
import io.github.flinkdirty.mysql.replay.Candidate.Verdict;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements of a replay. Those of a running one touch at most 1,000 entries each. */
final class ReplayStore implements AutoCloseable {

    private static final int PAGE_ENTRIES = 1000;
    private static final long PAGE_BYTES = 4 << 20;

    private final MysqlOptions options;
    private final EntryFilter filter;
    private final SharedPool pool;

    ReplayStore(DirtyConfig config, EntryFilter filter) {
        this.options = new MysqlOptions(config);
        this.filter = filter;
        this.pool = options.openPool();
    }

    /** The writers to read, each with its last entry as of now, which makes a replay bounded. */
    List<Writer> writers() throws IOException {
        return run(this::writers);
    }

    /** The entries that follow a key, with at most 4 MiB of payloads, or one larger payload. */
    List<Candidate> page(Writer writer, long afterSeq) throws IOException {
        return run(
                (connection, tables) -> {
                    List<Candidate> page = new ArrayList<>();
                    List<Candidate> toSend = new ArrayList<>();
                    long bytes = 0;
                    for (Candidate next : scan(connection, tables, writer, afterSeq)) {
                        if (next.verdict == Verdict.SEND) {
                            bytes += next.size;
                            if (bytes > PAGE_BYTES && !toSend.isEmpty()) {
                                break;
                            }
                            toSend.add(next);
                        }
                        page.add(next);
                    }
                    loadPayloads(connection, tables, writer, toSend);
                    return page;
                });
    }

    /** Marks the entries that have not failed again since they were read, and counts them. */
    long markReplayed(List<ReplayTicket> tickets) throws IOException {
        return run(
                (connection, tables) -> {
                    long marked = 0;
                    for (int from = 0; from < tickets.size(); from += PAGE_ENTRIES) {
                        Map<List<Number>, List<ReplayTicket>> alike =
                                tickets
                                        .subList(
                                                from, Math.min(tickets.size(), from + PAGE_ENTRIES))
                                        .stream()
                                        .collect(
                                                groupingBy(
                                                        t -> List.of(t.writer, t.failedReplays)));
                        for (List<ReplayTicket> group : alike.values()) {
                            marked += mark(connection, tables, group);
                        }
                    }
                    return marked;
                });
    }

    ReplayPreview preview() throws IOException {
        return run(this::preview);
    }

    @Override
    public void close() {
        pool.close();
    }

    private ReplayPreview preview(Connection connection, Tables tables) throws SQLException {
        Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
        Condition selected = filter.onEntries(connection, tables);
        String position = null;
        long json = 0;
        for (Writer writer : writers(connection, tables)) {
            Condition where = writer.liveEntries().and(selected);
            for (Group group :
                    Sql.query(
                            connection,
                            String.format(
                                    "SELECT %s AS verdict, payload_kind = 'json' AS is_json,"
                                            + " COUNT(*) AS n FROM %s WHERE %s GROUP BY 1, 2",
                                    Candidate.VERDICT_SQL, tables.entry(), where.sql()),
                            Group::new,
                            where.parameters())) {
                counts.merge(group.verdict, group.count, Long::sum);
                json += group.isJson && group.verdict == Verdict.SEND ? group.count : 0;
            }
            position = position != null ? position : firstPosition(connection, tables, writer);
        }
        return new ReplayPreview(
                counts.getOrDefault(Verdict.SEND, 0L),
                json,
                counts.getOrDefault(Verdict.CUT, 0L),
                counts.getOrDefault(Verdict.MASKED, 0L),
                position);
    }

    private List<Writer> writers(Connection connection, Tables tables) throws SQLException {
        Schema.Layout layout = Schema.inspect(connection, tables);
        if (layout == Schema.Layout.ABSENT) {
            throw new SQLException(tables.main() + " does not exist.");
        } else if (layout == Schema.Layout.CHUNJUN) {
            throw new SQLException(
                    tables.main()
                            + " is a ChunJun table. It has neither exact payloads nor a status, so"
                            + " it cannot be replayed.");
        }
        List<Writer> writers = Writer.find(connection, tables, filter.onOrigin());
        if (writers.isEmpty()) {
            throw new SQLException(
                    tables.main()
                            + " knows no job with the id or name '"
                            + filter.job
                            + (filter.operator == null
                                    ? ""
                                    : "' and an operator '" + filter.operator)
                            + "'.");
        }
        return writers.stream().filter(Writer::hasEntries).collect(toList());
    }

    /** The filters are a column, not a condition, so that a rare match cannot make a long scan. */
    private List<Candidate> scan(Connection connection, Tables tables, Writer writer, long afterSeq)
            throws SQLException {
        Condition selected = writer.liveEntries().and(filter.onEntries(connection, tables));
        return Sql.query(
                connection,
                "SELECT "
                        + Candidate.COLUMNS
                        + (", IF(" + selected.sql() + ", " + Candidate.VERDICT_SQL + ", 'skip')")
                        + (" AS verdict FROM " + tables.entry())
                        + " WHERE writer_id = ? AND seq > ? AND seq <= ? ORDER BY seq LIMIT "
                        + PAGE_ENTRIES,
                Candidate::new,
                Stream.concat(
                                Stream.of(selected.parameters()),
                                Stream.of(writer.id, afterSeq, writer.lastSeq))
                        .toArray());
    }

    private static void loadPayloads(
            Connection connection, Tables tables, Writer writer, List<Candidate> entries)
            throws SQLException {
        if (entries.isEmpty()) {
            return;
        }
        Map<Long, byte[]> payloads = new HashMap<>();
        Sql.query(
                        connection,
                        "SELECT seq, payload FROM "
                                + tables.entry()
                                + " WHERE writer_id = ? AND seq IN "
                                + seqList(entries.stream().map(entry -> entry.ticket)),
                        row -> Map.entry(row.getLong(1), row.getBytes(2)),
                        writer.id)
                .forEach(row -> payloads.put(row.getKey(), row.getValue()));
        entries.forEach(entry -> entry.setPayload(payloads.get(entry.ticket.seq)));
    }

    /** By key alone, so that it locks nothing that a running job would insert. */
    private static int mark(Connection connection, Tables tables, List<ReplayTicket> alike)
            throws SQLException {
        return Sql.update(
                connection,
                "UPDATE "
                        + tables.entry()
                        + " FORCE INDEX (PRIMARY) SET status = 'replayed' WHERE status = 'open' AND"
                        + " writer_id = ? AND failed_replays = ? AND seq IN "
                        + seqList(alike.stream()),
                alike.get(0).writer,
                alike.get(0).failedReplays);
    }

    private static @Nullable String firstPosition(
            Connection connection, Tables tables, Writer writer) throws SQLException {
        return Sql.query(
                        connection,
                        "SELECT source_position FROM "
                                + tables.entry()
                                + " WHERE writer_id = ? AND source_position IS NOT NULL ORDER BY"
                                + " seq LIMIT 1",
                        row -> row.getString(1),
                        writer.id)
                .stream()
                .findFirst()
                .orElse(null);
    }

    private static String seqList(Stream<ReplayTicket> tickets) {
        return tickets.map(ticket -> Long.toString(ticket.seq)).collect(joining(",", "(", ")"));
    }

    private <T> T run(Work<T> work) throws IOException {
        try {
            return pool.call(connection -> work.apply(connection, options.tables(connection)));
        } catch (SQLException e) {
            String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new IOException("Cannot replay from " + options.server() + ": " + reason, e);
        }
    }

    private interface Work<T> {
        T apply(Connection connection, Tables tables) throws SQLException;
    }

    /** A row of the preview's query. */
    private static final class Group {
        final Verdict verdict;
        final boolean isJson;
        final long count;

        Group(ResultSet row) throws SQLException {
            verdict = Candidate.verdictOf(row);
            isJson = row.getBoolean("is_json");
            count = row.getLong("n");
        }
    }
}
