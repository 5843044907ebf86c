package io.github.flinkdirty.mysql;

import io.github.flinkdirty.history.Writer;
import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.Tables;
import io.github.flinkdirty.text.Texts;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** One open of one subtask, in the writer table and, where there is one, the lineage table. */
final class WriterRow {

    private static final int MAX_NAME_CHARS = 1000;

    private final Tables tables;
    private final Writer writer;
    private final boolean extended;
    private final Cutoffs cutoffs;
    private long id;

    WriterRow(Connection connection, Tables tables, Writer writer, boolean extended)
            throws SQLException {
        this.tables = tables;
        this.writer = writer;
        this.extended = extended;
        this.cutoffs = new Cutoffs(tables, writer, extended);
        insert(connection);
        // Changes nothing, but shows a missing grant now and not at the first failover.
        update(connection, "id = id");
        cutoffs.lowerThoseWithoutLineage(connection);
        if (extended) {
            cutoffs.settleOnce(connection, id);
        }
    }

    long id() {
        return id;
    }

    /**
     * Before a batch: makes the row anew if it is gone, as after a purge or with new tables.
     *
     * @return whether it did
     */
    boolean renewIfGone(Connection connection) throws SQLException {
        boolean gone = isCutOff(connection).isEmpty();
        if (gone) {
            insert(connection);
        }
        return gone;
    }

    /**
     * After a batch: makes sure that its entries show. A run that still writes has not been
     * replaced by the one that was started from its savepoint.
     *
     * @return false if a purge has just removed the row, so that the batch must be stored again
     */
    boolean confirm(Connection connection) throws SQLException {
        Optional<Boolean> cutOff = isCutOff(connection);
        if (cutOff.orElse(false)) {
            if (extended) {
                cutoffs.settle(connection);
            } else {
                update(connection, "cutoff_epoch = restart_epoch");
            }
        }
        return cutOff.isPresent();
    }

    void recordLimitReached(Connection connection, String reason) throws SQLException {
        update(connection, "limit_reached = ?", Texts.cut(reason, MAX_NAME_CHARS));
    }

    /** Empty if the row is gone. In new tables, its id may be another writer's. */
    private Optional<Boolean> isCutOff(Connection connection) throws SQLException {
        return Sql.query(
                        connection,
                        "SELECT cutoff_epoch < restart_epoch FROM "
                                + tables.writer()
                                + " WHERE id = ? AND run_key = ? AND opened_ms = ?",
                        row -> row.getBoolean(1),
                        id,
                        writer.getRunKey(),
                        writer.getOpenTime().toEpochMilli())
                .stream()
                .findFirst();
    }

    /** If this throws, the pool rolls back when it gets the connection back. */
    private void insert(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        Sql.update(
                connection,
                "INSERT INTO "
                        + tables.writer()
                        + " (job_key, run_key, job_id, job_name, operator_id, operator_name,"
                        + " subtask, graph_id, attempt, opened_ms) VALUES ("
                        + Sql.repeat("?", 10)
                        + ")",
                writer.getJobKey(),
                writer.getRunKey(),
                writer.getJobId(),
                Texts.cut(writer.getJobName(), MAX_NAME_CHARS),
                writer.getOperatorId(),
                Texts.cut(writer.getOperatorName(), MAX_NAME_CHARS),
                writer.getSubtask(),
                writer.getGraphId(),
                writer.getAttempt(),
                writer.getOpenTime().toEpochMilli());
        id = Sql.query(connection, "SELECT LAST_INSERT_ID()", row -> row.getLong(1)).get(0);
        if (extended) {
            Sql.update(
                    connection,
                    "INSERT INTO "
                            + tables.lineage()
                            + " (writer_id, writer_key, description) VALUES (?, ?, ?) ON DUPLICATE"
                            + " KEY UPDATE writer_key = VALUES(writer_key), description ="
                            + " VALUES(description), settled = FALSE",
                    id,
                    writer.getId(),
                    writer.toJson());
        }
        connection.commit();
        connection.setAutoCommit(true);
    }

    private void update(Connection connection, String change, Object... parameters)
            throws SQLException {
        Sql.update(
                connection,
                "UPDATE " + tables.writer() + " SET " + change + " WHERE id = " + id,
                parameters);
    }
}
