package io.github.flinkdirty.mysql;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.DirtyDataCollector;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.DirtyDataEntry;
import io.github.flinkdirty.internal.flink.Subtask;
import io.github.flinkdirty.internal.jdbc.JdbcDrivers;
import io.github.flinkdirty.internal.jdbc.SqlErrors;
import io.github.flinkdirty.internal.text.Causes;
import io.github.flinkdirty.mysql.internal.MysqlOptions;
import io.github.flinkdirty.mysql.internal.Schema;
import io.github.flinkdirty.mysql.internal.SharedPool;
import io.github.flinkdirty.mysql.internal.Tables;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stores entries in MySQL or MariaDB: exactly once in tables of its own, which it creates, or at
 * least once in an existing ChunJun table.
 */
public final class MysqlDirtyDataCollector extends DirtyDataCollector {

    /** Taken before anything can block, so that it orders a zombie before its successor. */
    private final long createdMillis = System.currentTimeMillis();

    private @Nullable MysqlOptions options;
    private @Nullable SharedPool pool;

    /** Outlives a reconnect: a retried entry must keep its key. */
    private @Nullable EntryStore store;

    /** For {@link java.util.ServiceLoader}. */
    public MysqlDirtyDataCollector() {}

    @Override
    protected String type() {
        return "mysql";
    }

    @Override
    protected void init(DirtyConfig config) {
        options = new MysqlOptions(config);
    }

    @Override
    protected void open() throws IOException {
        Subtask subtask = (Subtask) getContext();
        JdbcDrivers.releaseWith(subtask.task().userCode());
        pool = requireNonNull(options).openPool();
        if (store == null) {
            try {
                store = pool.call(connection -> openStore(connection, subtask));
            } catch (SQLException e) {
                throw unavailable(e);
            }
        }
    }

    @Override
    protected void consume(DirtyDataEntry entry) throws IOException, SQLException {
        consume(List.of(entry));
    }

    @Override
    protected void consume(List<DirtyDataEntry> batch) throws IOException, SQLException {
        try {
            insert(requireNonNull(pool), requireNonNull(store), batch);
        } catch (SQLException e) {
            if (SqlErrors.isAboutData(e)) {
                throw e;
            }
            // A dropped table or a revoked grant is no entry's fault, and can be mended.
            throw unavailable(e);
        }
    }

    @Override
    protected void close() throws SQLException {
        try (SharedPool closing = pool) {
            pool = null;
            Optional<String> limit = getContext().getLimitReached();
            EntryStore opened = store;
            if (closing != null && opened != null && limit.isPresent()) {
                closing.run(connection -> opened.recordLimitReached(connection, limit.get()));
            }
        }
    }

    private static void insert(SharedPool pool, EntryStore store, List<DirtyDataEntry> batch)
            throws SQLException {
        try {
            pool.run(connection -> store.insert(connection, PacketLimit.of(connection), batch));
        } catch (SQLException e) {
            if (!PacketLimit.isExceeded(e)) {
                throw e;
            }
            // The driver does not tell beforehand whether the server will prepare a statement, and
            // a payload that can be stored whole must not be cut on a guess.
            pool.run(
                    connection ->
                            store.insert(
                                    connection, PacketLimit.of(connection).withEscaping(), batch));
        }
    }

    private EntryStore openStore(Connection connection, Subtask subtask) throws SQLException {
        Tables tables = requireNonNull(options).tables(connection);
        Schema.Layout layout = Schema.inspect(connection, tables);
        if (layout == Schema.Layout.CHUNJUN) {
            return new ChunJunStore(connection, tables);
        } else if (layout == Schema.Layout.ABSENT) {
            Schema.create(connection, tables);
        }
        return new ExactlyOnceStore(connection, tables, subtask, createdMillis);
    }

    private IOException unavailable(SQLException cause) {
        Throwable root = Causes.root(cause);
        String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return new IOException(
                requireNonNull(options).server()
                        + ": "
                        + reason
                        + (root instanceof IOException ? " (" + root + ")" : ""),
                cause);
    }
}
