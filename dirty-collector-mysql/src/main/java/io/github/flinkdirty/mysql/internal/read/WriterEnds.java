package io.github.flinkdirty.mysql.internal.read;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of the writer table, with the two ends of its entries. The entry table has no index but its
 * key, so every reader starts from the writers and reads ranges of that key.
 */
final class WriterEnds {

    /** How far the times of a writer of version 1 may run backwards, as when its clock is set. */
    private static final long CLOCK_SLACK_MILLIS = 60_000;

    final long id;
    final String jobId;
    final String jobName;
    final String operatorName;
    final long openedMillis;
    final boolean replacedForGood;
    final @Nullable String limitReached;

    /** Whether the lineage table has it. The times of such a writer never fall. */
    final boolean hasLineage;

    /** These are 0 for a writer that has no entries. */
    final long firstSeq;

    final long lastSeq;
    final long firstMillis;
    final long lastMillis;

    /** A fatal entry is always its writer's last. */
    final boolean lastIsFatal;

    private WriterEnds(ResultSet row) throws SQLException {
        id = row.getLong("id");
        // Tens of thousands of writers share a few names.
        jobId = row.getString("job_id").intern();
        jobName = row.getString("job_name").intern();
        operatorName = row.getString("operator_name").intern();
        openedMillis = row.getLong("opened_ms");
        replacedForGood = row.getLong("restart_epoch") < Long.MAX_VALUE;
        limitReached = row.getString("limit_reached");
        hasLineage = row.getBoolean("has_lineage");
        firstSeq = row.getLong("first_seq");
        lastSeq = row.getLong("last_seq");
        firstMillis = row.getLong("first_ms");
        lastMillis = row.getLong("last_ms");
        lastIsFatal = row.getBoolean("fatal");
    }

    /**
     * The writers that meet the condition, oldest first, in one statement that scans no entries.
     */
    static List<WriterEnds> find(Database db, boolean extended, Condition where)
            throws IOException {
        // Written so that the server jumps from writer to writer in the key ("loose index scan").
        String ends =
                "SELECT writer_id, MIN(seq) AS first_seq, MAX(seq) AS last_seq FROM "
                        + db.tables.entry()
                        + " GROUP BY writer_id";
        String hasLineage =
                extended
                        ? "EXISTS (SELECT 1 FROM "
                                + db.tables.lineage()
                                + " l WHERE l.writer_id = w.id)"
                        : "FALSE";
        return db.query(
                String.format(
                        "SELECT id, job_id, job_name, operator_name, opened_ms, restart_epoch,"
                            + " limit_reached, %4$s AS has_lineage, first_seq, last_seq,"
                            + " a.created_ms AS first_ms, z.created_ms AS last_ms, z.fatal FROM"
                            + " %1$s w LEFT JOIN (%3$s) ends ON ends.writer_id = w.id LEFT JOIN"
                            + " %2$s a ON a.writer_id = w.id AND a.seq = first_seq LEFT JOIN %2$s z"
                            + " ON z.writer_id = w.id AND z.seq = last_seq",
                        db.tables.writer(), db.tables.entry(), ends, hasLineage),
                where,
                // A new text each time: run again as prepared, it makes MariaDB scan all entries.
                "ORDER BY w.id /* " + System.nanoTime() + " */",
                WriterEnds::new);
    }

    boolean hasEntries() {
        return lastSeq > 0;
    }

    long slackMillis() {
        return hasLineage ? 0 : CLOCK_SLACK_MILLIS;
    }
}
