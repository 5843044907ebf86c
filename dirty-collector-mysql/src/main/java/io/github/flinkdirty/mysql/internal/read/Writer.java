package io.github.flinkdirty.mysql.internal.read;

import io.github.flinkdirty.mysql.internal.Sql;
import io.github.flinkdirty.mysql.internal.Tables;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of the writer table, with the two ends of its entries. The entry table has no index but its
 * key, so every reader starts from the few writers and walks their ranges of that key.
 */
public final class Writer {

    public final long id;
    public final String jobId;
    public final String jobName;
    public final String operatorName;
    public final int subtask;
    public final long cutoffEpoch;
    public final @Nullable String limitReached;

    /** These are 0 for a writer that has no entries. */
    public final long firstSeq;

    public final long lastSeq;
    public final long firstMillis;
    public final long lastMillis;

    /** A fatal entry is always its writer's last. */
    public final boolean lastIsFatal;

    private Writer(ResultSet row) throws SQLException {
        id = row.getLong("id");
        jobId = row.getString("job_id");
        jobName = row.getString("job_name");
        operatorName = row.getString("operator_name");
        subtask = row.getInt("subtask");
        cutoffEpoch = row.getLong("cutoff_epoch");
        limitReached = row.getString("limit_reached");
        firstSeq = row.getLong("first_seq");
        lastSeq = row.getLong("last_seq");
        firstMillis = row.getLong("first_ms");
        lastMillis = row.getLong("last_ms");
        lastIsFatal = row.getBoolean("fatal");
    }

    /** The writers that meet the condition, oldest first. The cost does not grow with entries. */
    public static List<Writer> find(Connection connection, Tables tables, Condition where)
            throws SQLException {
        // Written so that the server jumps from writer to writer in the key ("loose index scan").
        String ends =
                "SELECT writer_id, MIN(seq) AS first_seq, MAX(seq) AS last_seq FROM "
                        + tables.entry()
                        + " GROUP BY writer_id";
        return Sql.query(
                connection,
                String.format(
                        "SELECT w.*, first_seq, last_seq, a.created_ms AS first_ms, z.created_ms AS"
                            + " last_ms, z.fatal FROM %1$s w LEFT JOIN (%3$s) ends ON"
                            + " ends.writer_id = w.id LEFT JOIN %2$s a ON a.writer_id = w.id AND"
                            + " a.seq = first_seq LEFT JOIN %2$s z ON z.writer_id = w.id AND z.seq"
                            + " = last_seq WHERE %4$s ORDER BY w.id",
                        tables.writer(), tables.entry(), ends, where.sql()),
                Writer::new,
                where.parameters());
    }

    public boolean hasEntries() {
        return lastSeq > 0;
    }

    /** All its entries, those that a restart has hidden included. */
    public Condition entries() {
        return Condition.ALWAYS.and("writer_id = ?", id);
    }

    /** Its entries as the view shows them. */
    public Condition liveEntries() {
        return entries().and("epoch < ?", cutoffEpoch);
    }
}
