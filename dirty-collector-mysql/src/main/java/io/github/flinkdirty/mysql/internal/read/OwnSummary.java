package io.github.flinkdirty.mysql.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.entry.Cause;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.mysql.internal.EntryKey;
import io.github.flinkdirty.store.EntryFilter;
import io.github.flinkdirty.store.StoredEntry;
import io.github.flinkdirty.store.Summary;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads a summary from our tables: GROUP BY on numbers, and names added afterwards. */
final class OwnSummary {

    private static final long KEYS_PER_SCAN = 50_000;

    /** The server gives each query one thread. */
    private static final int SCANS_AT_ONCE = 4;

    private static final Cause UNKNOWN = new Cause("", "");

    private final OwnTables store;
    private final EntryFilter filter;
    private final Map<Long, WriterEnds> writers = new LinkedHashMap<>();
    private final Map<Long, Cause> causes = new HashMap<>();
    private final Summary.Builder summary;

    OwnSummary(OwnTables store, EntryFilter filter, int maxSteps) throws IOException {
        this.store = store;
        this.filter = filter;
        long since = filter.getSince().map(Instant::toEpochMilli).orElse(Long.MIN_VALUE);
        long until = filter.getUntil().map(Instant::toEpochMilli).orElse(Long.MAX_VALUE);
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        for (WriterEnds writer : store.writers(filter)) {
            writers.put(writer.id, writer);
            if (writer.hasEntries() && writer.lastMillis >= since && writer.firstMillis < until) {
                first = Math.min(first, writer.firstMillis);
                last = Math.max(last, writer.lastMillis);
            }
        }
        summary =
                Summary.builder(
                        filter, Instant.ofEpochMilli(first), Instant.ofEpochMilli(last), maxSteps);
    }

    Summary read() throws IOException {
        Map<String, Cause> byClass = new HashMap<>();
        store.db.stream(
                "SELECT id, exception_class FROM " + store.db.tables.cause(),
                Condition.ALWAYS,
                "",
                row ->
                        causes.put(
                                row.getLong(1),
                                byClass.computeIfAbsent(
                                        row.getString(2), name -> new Cause(name, ""))));
        countAll(
                KeyRanges.of(store.db, List.copyOf(writers.values()), filter).split(KEYS_PER_SCAN),
                store.selection(filter).and(OwnTables.LIVE));
        for (WriterEnds writer : writers.values()) {
            // A share can pass its limit without an entry to blame, and so can a replayed entry.
            if (writer.lastIsFatal || writer.limitReached != null) {
                String fatal = new EntryKey(writer.id, writer.lastSeq).toString();
                summary.add(
                        new Summary.Stop(
                                writer.jobId,
                                writer.jobName,
                                writer.limitReached,
                                writer.lastIsFatal ? fatal : null));
            }
        }
        return summary.build();
    }

    /** If the server allows fewer connections, the scans take turns on those that the pool has. */
    private void countAll(List<Condition> parts, Condition selected) throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(SCANS_AT_ONCE);
        try {
            List<Future<?>> scans = new ArrayList<>();
            for (Condition part : parts) {
                scans.add(
                        threads.submit(
                                () -> {
                                    count(part.and(selected));
                                    return true;
                                }));
            }
            for (Future<?> scan : scans) {
                scan.get();
            }
        } catch (ExecutionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted.");
        } finally {
            threads.shutdownNow();
        }
    }

    private void count(Condition where) throws IOException {
        store.db.stream(
                "SELECT w.id, cause_id, CAST(stage AS BINARY), CAST(field_name AS BINARY), status,"
                        + (" created_ms DIV " + summary.getStep().toMillis())
                        + ", COUNT(*), MIN(created_ms), MAX(created_ms), MAX(seq) FROM "
                        + store.joined(),
                where,
                "GROUP BY 1, 2, 3, 4, 5, 6",
                this::add);
    }

    private void add(ResultSet row) throws SQLException {
        WriterEnds writer = requireNonNull(writers.get(row.getLong(1)));
        DirtyDataEntry latest =
                DirtyDataEntry.builder()
                        .origin(writer.jobId, writer.jobName, writer.operatorName)
                        .error("", causes.getOrDefault(row.getLong(2), UNKNOWN))
                        .stage(text(row, 3))
                        .fieldName(text(row, 4))
                        .createTime(Instant.ofEpochMilli(row.getLong(9)))
                        .build();
        summary.add(
                StoredEntry.builder(new EntryKey(writer.id, row.getLong(10)).toString(), latest)
                        .status(EntryRows.statusOf(row.getString(5)))
                        .build(),
                row.getLong(7),
                Instant.ofEpochMilli(row.getLong(8)));
    }

    /** Reads a column that was cast to binary, so that names differing in case group apart. */
    private static @Nullable String text(ResultSet row, int column) throws SQLException {
        byte[] utf8 = row.getBytes(column);
        return utf8 == null ? null : new String(utf8, UTF_8);
    }
}
