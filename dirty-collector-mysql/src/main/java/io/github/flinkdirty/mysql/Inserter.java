package io.github.flinkdirty.mysql;

import io.github.flinkdirty.entry.DirtyDataEntry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** One subtask's way into the tables of one layout. */
interface Inserter {

    /** Returns once the batch is committed. It is atomic or idempotent. */
    void insert(Connection connection, PacketLimit limit, List<DirtyDataEntry> batch)
            throws SQLException;

    /** Notes that the job stops on a limit, if the layout has a place for that. */
    default void recordLimitReached(Connection connection, String reason) throws SQLException {}
}
