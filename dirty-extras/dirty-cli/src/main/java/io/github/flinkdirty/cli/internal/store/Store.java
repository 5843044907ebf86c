package io.github.flinkdirty.cli.internal.store;

import io.github.flinkdirty.cli.internal.summary.Summary;
import io.github.flinkdirty.mysql.internal.Schema;
import io.github.flinkdirty.mysql.internal.Tables;
import io.github.flinkdirty.mysql.internal.read.Condition;
import io.github.flinkdirty.mysql.internal.read.EntryFilter;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The reading side of a table. Only {@link #export} ever sees more than a bounded part of it. */
public interface Store {

    /** Opens one more connection to the same server. */
    interface Connector {
        Connection connect() throws SQLException;
    }

    /** Takes one entry at a time. */
    interface EntrySink {
        void accept(Entry entry) throws IOException;
    }

    /**
     * Opens whatever is stored under the name.
     *
     * @throws SQLException if that is nothing, or nothing that holds dirty records
     */
    static Store open(Connection connection, Tables tables, Connector more) throws SQLException {
        Schema.Layout layout = Schema.inspect(connection, tables);
        if (layout == Schema.Layout.ABSENT) {
            throw new SQLException(
                    tables.main() + " does not exist. Check the database in --url, and --table.");
        }
        return layout == Schema.Layout.OURS
                ? new OwnTables(connection, tables, more)
                : new ChunJunTable(connection, tables);
    }

    /** Counts in one pass over the entries, into a timeline of at most so many steps. */
    Summary summarize(EntryFilter filter, int maxSteps) throws SQLException, IOException;

    /** Newest first. */
    List<Entry> newest(EntryFilter filter, int limit) throws SQLException;

    /** Finds an entry by the id that it is listed with. */
    Optional<Entry> find(String id, Detail detail) throws SQLException;

    /** Finds the entry that a {@link Summary} points to. */
    Optional<Entry> sample(Condition pointer) throws SQLException;

    void export(EntryFilter filter, Detail detail, EntrySink sink) throws SQLException, IOException;

    /**
     * Returns the changing side.
     *
     * @throws SQLException for a table that is only read
     */
    Cleanup cleanup() throws SQLException;
}
