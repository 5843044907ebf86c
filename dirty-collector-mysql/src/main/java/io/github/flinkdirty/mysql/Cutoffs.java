package io.github.flinkdirty.mysql;

import io.github.flinkdirty.history.History;
import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.mysql.internal.Lineage;
import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.Tables;
import io.github.flinkdirty.mysql.internal.Turns;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the column {@code cutoff_epoch} of one writer's relatives, by which the view hides what a
 * restart has collected again. No entry is touched, so one that a zombie inserts later is hidden as
 * well.
 */
final class Cutoffs {

    private static final int IDS_PER_UPDATE = 500;

    private final Tables tables;
    private final Writer writer;
    private final boolean extended;

    Cutoffs(Tables tables, Writer writer, boolean extended) {
        this.tables = tables;
        this.writer = writer;
        this.extended = extended;
    }

    /**
     * Settles, unless another subtask has done so since this writer's row came. Subtasks that open
     * together take turns, so that a thousand do not each read the rows of all.
     */
    void settleOnce(Connection connection, long row) throws SQLException {
        String isSettled = "SELECT 1 FROM " + tables.lineage() + " WHERE writer_id = ? AND settled";
        String turn =
                "cutoffs "
                        + Objects.hash(tables.writer(), writer.getJobId(), writer.getOperatorId());
        Turns.take(
                connection,
                turn,
                () -> {
                    if (Sql.query(connection, isSettled, result -> 1, row).isEmpty()) {
                        settle(connection);
                    }
                });
    }

    /**
     * Writes down what {@link History} says. It needs no lock, which a frozen subtask could hold
     * for hours: whoever has written reads again, and so mends what it wrote from a stale read.
     */
    void settle(Connection connection) throws SQLException {
        while (true) {
            List<Relative> relatives = relatives(connection);
            History history = History.of(lastEntryMillis(connection, relatives));
            Map<Long, List<Long>> rowsByCutoff = new TreeMap<>();
            for (Relative relative : relatives) {
                long cutoff = history.cutoffOf(relative.writer.getId());
                if (cutoff != relative.cutoff) {
                    rowsByCutoff
                            .computeIfAbsent(cutoff, unused -> new ArrayList<>())
                            .add(relative.row);
                }
            }
            for (Map.Entry<Long, List<Long>> alike : rowsByCutoff.entrySet()) {
                change(connection, "cutoff_epoch = ?", alike.getValue(), alike.getKey());
            }
            if (rowsByCutoff.isEmpty()) {
                List<Long> fresh =
                        relatives.stream()
                                .filter(relative -> !relative.settled)
                                .map(relative -> relative.row)
                                .collect(Collectors.toList());
                update(
                        connection,
                        tables.lineage()
                                + " FORCE INDEX (PRIMARY) SET settled = TRUE WHERE writer_id",
                        fresh);
                return;
            }
        }
    }

    /**
     * The rule of format version 1, for writers whose parents nobody has recorded: those of a job
     * that knows only that version, and all in tables that could not be extended.
     */
    void lowerThoseWithoutLineage(Connection connection) throws SQLException {
        OptionalLong restored = writer.getRestoredCheckpointId();
        if (restored.isPresent()) {
            cutOffEarlierAttempts(connection, restored.getAsLong());
        }
        Writer.Origin origin = writer.getOrigin().orElse(null);
        if (origin != null
                && !origin.getRunKey().equals(writer.getRunKey())
                && !hasLineage(connection, origin)) {
            cutOffEarlierRuns(connection, origin.getRunKey(), origin.getCheckpointId());
        }
    }

    /** The operator's writers in all runs that job keys or its state link to this one. */
    private List<Relative> relatives(Connection connection) throws SQLException {
        // Most job keys are the key of the run that began with them, so one set holds both kinds.
        Set<String> keys = new TreeSet<>(List.of(writer.getRunKey(), writer.getJobKey()));
        writer.getOrigin().ifPresent(origin -> keys.add(origin.getRunKey()));
        for (int known = 0; known < keys.size(); ) {
            known = keys.size();
            String select = "SELECT run_key, job_key FROM " + tables.writer();
            String among = " IN (" + Sql.repeat("?", known) + ")";
            Sql.query(
                            connection,
                            select
                                    + " WHERE run_key"
                                    + among
                                    + " UNION "
                                    + select
                                    + " WHERE job_key"
                                    + among,
                            row -> List.of(row.getString(1), row.getString(2)),
                            Stream.concat(keys.stream(), keys.stream()).toArray())
                    .forEach(keys::addAll);
        }
        return Sql.query(
                connection,
                String.format(
                        "SELECT id, cutoff_epoch, description, settled FROM %s JOIN %s ON writer_id"
                                + " = id WHERE run_key IN (%s) AND operator_id = ? ORDER BY id",
                        tables.writer(), tables.lineage(), Sql.repeat("?", keys.size())),
                Relative::new,
                Stream.concat(keys.stream(), Stream.of(writer.getOperatorId())).toArray());
    }

    private Map<Writer, Long> lastEntryMillis(Connection connection, List<Relative> relatives)
            throws SQLException {
        Map<Long, Long> byRow = new HashMap<>();
        // The times only tell whether one run has outlived the start of another.
        if (relatives.stream()
                .anyMatch(other -> !other.writer.getRunKey().equals(writer.getRunKey()))) {
            // Written so that the server jumps from writer to writer in the key. The text is new
            // each time: run again as prepared, it makes MariaDB scan all entries.
            Sql.query(
                            connection,
                            String.format(
                                    "SELECT writer_id, created_ms FROM (SELECT writer_id, MAX(seq)"
                                        + " AS seq FROM %1$s GROUP BY writer_id)  z JOIN %1$s USING"
                                        + " (writer_id, seq) /* %2$s */",
                                    tables.entry(), System.nanoTime()),
                            row -> Map.entry(row.getLong(1), row.getLong(2)))
                    .forEach(last -> byRow.put(last.getKey(), last.getValue()));
        }
        Map<Writer, Long> byWriter = new HashMap<>();
        for (Relative relative : relatives) {
            byWriter.merge(relative.writer, byRow.getOrDefault(relative.row, 0L), Math::max);
        }
        return byWriter;
    }

    private boolean hasLineage(Connection connection, Writer.Origin origin) throws SQLException {
        return extended
                && !origin.getParents().isEmpty()
                && !Sql.query(
                                connection,
                                "SELECT 1 FROM " + tables.lineage() + " WHERE writer_key = ?",
                                row -> row.getInt(1),
                                origin.getParents().get(0))
                        .isEmpty();
    }

    /**
     * Within a run, other subtasks may be running on, so only this one's predecessors count.
     * Attempt numbers order them within an execution graph, and the clock does between graphs.
     */
    private void cutOffEarlierAttempts(Connection connection, long epoch) throws SQLException {
        List<Long> writers =
                withoutLineage(
                        connection,
                        "run_key = ? AND operator_id = ? AND subtask % ? = ? AND IF(graph_id = ?,"
                                + " attempt < ?, opened_ms < ?) AND restart_epoch > ?",
                        writer.getRunKey(),
                        writer.getOperatorId(),
                        writer.getParallelism(),
                        writer.getSubtask(),
                        writer.getGraphId(),
                        writer.getAttempt(),
                        writer.getOpenTime().toEpochMilli(),
                        epoch);
        change(
                connection,
                "restart_epoch = LEAST(restart_epoch, ?), cutoff_epoch = LEAST(cutoff_epoch, ?)",
                writers,
                epoch,
                epoch);
    }

    /**
     * All subtasks of those runs count, because one that a rescale left without state cannot act.
     * The run that took the savepoint shows up to it, even if a rollback had hidden more of it.
     */
    private void cutOffEarlierRuns(Connection connection, String runKey, long epoch)
            throws SQLException {
        List<Long> origin =
                withoutLineage(
                        connection,
                        "run_key = ? AND operator_id = ? AND cutoff_epoch <> LEAST(restart_epoch,"
                                + " ?)",
                        runKey,
                        writer.getOperatorId(),
                        epoch);
        change(connection, "cutoff_epoch = LEAST(restart_epoch, ?)", origin, epoch);
        List<Long> others =
                withoutLineage(
                        connection,
                        "run_key IN (SELECT run_key FROM "
                                + tables.writer()
                                + " WHERE job_key = ?) AND run_key <> ? AND operator_id = ? AND"
                                + " cutoff_epoch > ?",
                        writer.getJobKey(),
                        writer.getRunKey(),
                        writer.getOperatorId(),
                        epoch);
        change(connection, "cutoff_epoch = LEAST(cutoff_epoch, ?)", others, epoch);
    }

    private List<Long> withoutLineage(Connection connection, String condition, Object... parameters)
            throws SQLException {
        String unrecorded =
                extended ? " AND id NOT IN (SELECT writer_id FROM " + tables.lineage() + ")" : "";
        return Sql.query(
                connection,
                "SELECT id FROM "
                        + tables.writer()
                        + " WHERE "
                        + condition
                        + unrecorded
                        + " ORDER BY id",
                row -> row.getLong(1),
                parameters);
    }

    private void change(
            Connection connection, String change, List<Long> writers, Object... parameters)
            throws SQLException {
        update(
                connection,
                tables.writer() + " FORCE INDEX (PRIMARY) SET " + change + " WHERE id",
                writers,
                parameters);
    }

    /** By primary key, so that subtasks that open together take no range locks. */
    private void update(
            Connection connection, String upToTheKey, List<Long> rows, Object... parameters)
            throws SQLException {
        for (List<Long> chunk : Sql.chunks(rows, IDS_PER_UPDATE)) {
            String ids = chunk.stream().map(String::valueOf).collect(Collectors.joining(","));
            Sql.update(connection, "UPDATE " + upToTheKey + " IN (" + ids + ")", parameters);
        }
    }

    private static final class Relative {

        final long row;
        final long cutoff;
        final boolean settled;
        final Writer writer;

        Relative(ResultSet result) throws SQLException {
            row = result.getLong(1);
            cutoff = result.getLong(2);
            settled = result.getBoolean(4);
            writer = Lineage.parse(row, result.getString(3));
        }
    }
}
