package io.github.flinkdirty.cli.internal.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Runs scans over up to four connections, because the server gives each query one thread. */
final class Scans {

    interface Scan {
        void run(Connection connection) throws SQLException, IOException;
    }

    private static final int MAX_HELPERS = 3;

    private final Queue<Scan> waiting;

    private Scans(List<Scan> scans) {
        waiting = new ConcurrentLinkedQueue<>(scans);
    }

    /** Returns when all have run: on the given connection, and on at most {@code helpers} more. */
    static void runAll(List<Scan> scans, Connection own, Store.Connector more, long helpers)
            throws SQLException, IOException {
        Scans shared = new Scans(scans);
        List<FutureTask<Void>> helping = new ArrayList<>();
        for (int i = 0; i < Math.min(helpers, MAX_HELPERS); i++) {
            FutureTask<Void> helper = new FutureTask<>(() -> shared.help(more));
            helping.add(helper);
            Thread thread = new Thread(helper, "scan-" + i);
            thread.setDaemon(true);
            thread.start();
        }
        shared.work(own);
        for (FutureTask<Void> helper : helping) {
            try {
                helper.get();
            } catch (ExecutionException e) {
                throw new SQLException(requireNonNull(e.getCause()).getMessage(), e.getCause());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IOException("Interrupted.", e);
            }
        }
    }

    private @Nullable Void help(Store.Connector connector) throws SQLException, IOException {
        Connection connection;
        try {
            connection = connector.connect();
        } catch (SQLException atConnectionLimit) {
            // This helper has taken no scan, so the others do them all.
            return null;
        }
        try (connection) {
            work(connection);
        }
        return null;
    }

    private void work(Connection connection) throws SQLException, IOException {
        try {
            for (Scan next = waiting.poll(); next != null; next = waiting.poll()) {
                next.run(connection);
            }
        } finally {
            // After a failure there is no use in the rest.
            waiting.clear();
        }
    }
}
