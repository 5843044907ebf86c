package io.github.flinkdirty.mysql;

import io.github.flinkdirty.internal.flink.Lineage;
import io.github.flinkdirty.internal.flink.Subtask;
import io.github.flinkdirty.internal.flink.TaskContext;
import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.Tables;
import io.github.flinkdirty.text.Texts;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One open of one subtask, in the writer table.
 *
 * <p>A subtask restored from checkpoint R will collect again whatever its predecessors collected in
 * epoch R and later. So it lowers their cut-off to R, and the view hides those entries. No entry is
 * touched, and one that a zombie inserts later is hidden as well.
 */
final class WriterRow {

    private static final int MAX_NAME_CHARS = 1000;
    private static final int IDS_PER_UPDATE = 1000;

    private final String table;
    private final TaskContext task;
    private final Lineage lineage;
    private final long createdMillis;
    private long id;

    WriterRow(Connection connection, Tables tables, Subtask subtask, long createdMillis)
            throws SQLException {
        this.table = tables.writer();
        this.task = subtask.task();
        this.lineage = subtask.lineage();
        this.createdMillis = createdMillis;
        insert(connection);
        // Changes nothing, but shows a missing grant now and not at the first failover.
        update(connection, "id = id", List.of(id));
        if (lineage.replayedFrom().isPresent()) {
            long epoch = lineage.replayedFrom().getAsLong();
            cutOffEarlierAttempts(connection, epoch);
            if (lineage.resumedRunKey().isPresent()) {
                cutOffEarlierRuns(connection, lineage.resumedRunKey().get(), epoch);
            }
        }
    }

    long id() {
        return id;
    }

    /**
     * Makes sure, before each batch, that its entries will show. A run that still writes has not
     * been replaced by the one that was started from its savepoint, so that one's cut-off is
     * undone.
     *
     * @return false if the row was gone, as after a purge or with new tables, and was made anew
     */
    boolean confirm(Connection connection) throws SQLException {
        String thisRow = " WHERE id = ? AND run_key = ? AND opened_ms = ?";
        List<Boolean> hidden =
                Sql.query(
                        connection,
                        "SELECT cutoff_epoch < restart_epoch FROM " + table + thisRow,
                        row -> row.getBoolean(1),
                        id,
                        lineage.runKey(),
                        createdMillis);
        if (hidden.isEmpty()) {
            insert(connection);
        } else if (hidden.get(0)) {
            update(connection, "cutoff_epoch = restart_epoch", List.of(id));
        }
        return !hidden.isEmpty();
    }

    void recordLimitReached(Connection connection, String reason) throws SQLException {
        update(connection, "limit_reached = ?", List.of(id), Texts.cut(reason, MAX_NAME_CHARS));
    }

    private void insert(Connection connection) throws SQLException {
        Sql.update(
                connection,
                "INSERT INTO "
                        + table
                        + " (job_key, run_key, job_id, job_name, operator_id, operator_name,"
                        + " subtask, graph_id, attempt, opened_ms) VALUES ("
                        + Sql.repeat("?", 10)
                        + ")",
                lineage.jobKey(),
                lineage.runKey(),
                task.jobId(),
                Texts.cut(task.jobName(), MAX_NAME_CHARS),
                task.operatorId(),
                Texts.cut(task.operatorName(), MAX_NAME_CHARS),
                task.subtask(),
                task.executionGraphId(),
                task.attempt(),
                createdMillis);
        id = Sql.query(connection, "SELECT LAST_INSERT_ID()", row -> row.getLong(1)).get(0);
    }

    /**
     * Within a run, other subtasks may be running on, so only this one's predecessors count.
     * Attempt numbers order them within an execution graph. A new JobMaster counts from 0 again, so
     * between graphs the clock does. Either way a zombie that opens late cannot hide its successor.
     */
    private void cutOffEarlierAttempts(Connection connection, long epoch) throws SQLException {
        List<Long> writers =
                select(
                        connection,
                        "run_key = ? AND operator_id = ? AND subtask % ? = ? AND IF(graph_id = ?,"
                                + " attempt < ?, opened_ms < ?) AND restart_epoch > ?",
                        lineage.runKey(),
                        task.operatorId(),
                        task.parallelism(),
                        task.subtask(),
                        task.executionGraphId(),
                        task.attempt(),
                        createdMillis,
                        epoch);
        update(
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
                select(
                        connection,
                        "run_key = ? AND operator_id = ? AND cutoff_epoch <> LEAST(restart_epoch,"
                                + " ?)",
                        runKey,
                        task.operatorId(),
                        epoch);
        update(connection, "cutoff_epoch = LEAST(restart_epoch, ?)", origin, epoch);
        List<Long> others =
                select(
                        connection,
                        "run_key IN (SELECT run_key FROM "
                                + table
                                + " WHERE job_key = ?) AND run_key <> ? AND operator_id = ? AND"
                                + " cutoff_epoch > ?",
                        lineage.jobKey(),
                        lineage.runKey(),
                        task.operatorId(),
                        epoch);
        update(connection, "cutoff_epoch = LEAST(cutoff_epoch, ?)", others, epoch);
    }

    private List<Long> select(Connection connection, String condition, Object... parameters)
            throws SQLException {
        return Sql.query(
                connection,
                "SELECT id FROM " + table + " WHERE " + condition + " ORDER BY id",
                row -> row.getLong(1),
                parameters);
    }

    /** By primary key, so that subtasks that open together take no range locks. */
    private void update(
            Connection connection, String change, List<Long> writers, Object... parameters)
            throws SQLException {
        for (int from = 0; from < writers.size(); from += IDS_PER_UPDATE) {
            String ids =
                    writers.stream()
                            .skip(from)
                            .limit(IDS_PER_UPDATE)
                            .map(String::valueOf)
                            .collect(Collectors.joining(","));
            Sql.update(
                    connection,
                    "UPDATE " + table + " SET " + change + " WHERE id IN (" + ids + ")",
                    parameters);
        }
    }
}
