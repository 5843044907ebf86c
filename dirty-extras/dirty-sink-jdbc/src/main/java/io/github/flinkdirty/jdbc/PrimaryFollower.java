package io.github.flinkdirty.jdbc;

import io.github.flinkdirty.internal.retry.Staging;
import io.github.flinkdirty.sink.BatchWriter;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.List;

/**
 * Takes a refusal as read-only for an outage, and gives up the connection. A demoted primary keeps
 * its connections open, and only a new one reaches the server that has taken its address.
 */
final class PrimaryFollower<T> implements BatchWriter<T>, Staging<T> {

    private final JdbcBatchWriter<T> writer;

    /** The writer connects again for the first batch after it was closed. */
    PrimaryFollower(JdbcBatchWriter<T> writer) {
        this.writer = writer;
    }

    @Override
    public void writeBatch(List<T> batch) throws Exception {
        try {
            writer.writeBatch(batch);
        } catch (SQLException e) {
            if (!isReadOnly(e)) {
                throw e;
            }
            writer.close();
            throw new SQLRecoverableException("The server takes no writes: " + e.getMessage(), e);
        }
    }

    @Override
    public boolean canStage() {
        return writer.canStage();
    }

    @Override
    public void stage(List<T> part) throws Exception {
        writer.stage(part);
    }

    @Override
    public void commit() throws SQLException {
        writer.commit();
    }

    @Override
    public boolean isTransient(Exception error) {
        return writer.isTransient(error);
    }

    @Override
    public void close() throws SQLException {
        writer.close();
    }

    private static boolean isReadOnly(SQLException error) {
        switch (error.getSQLState() + "/" + error.getErrorCode()) {
            case "HY000/1290": // MySQL's read_only and super_read_only
            case "HY000/1836": // InnoDB's read-only mode
                return true;
            default:
                return "25006".equals(error.getSQLState());
        }
    }
}
