package io.github.flinkdirty.jdbc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.internal.retry.Staging;
import io.github.flinkdirty.sink.BatchWriter;
import io.github.flinkdirty.sink.RejectedBatchException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes each batch as one transaction, and tells the rows' faults from the database's. */
final class JdbcBatchWriter<T> implements BatchWriter<T>, Staging<T> {

    private static final Logger LOG = LoggerFactory.getLogger(IsolatingJdbcSink.class);

    private final Database database;
    private final List<RowStatement<T>> statements;
    private final Rejections rejections;
    private final ClassLoader userCode;
    private final Map<RowStatement<T>, PreparedStatement> prepared = new HashMap<>();
    private final Map<RowStatement<T>, TableFaults> tables = new HashMap<>();
    private @Nullable Connection connection;

    /** Whether the savepoint stands behind all parts that are staged. */
    private boolean saved;

    JdbcBatchWriter(
            Database database,
            List<RowStatement<T>> statements,
            ErrorClassifier classifier,
            ClassLoader userCode)
            throws SQLException {
        this.database = database;
        this.statements = statements;
        this.rejections = new Rejections(classifier);
        this.userCode = userCode;
        this.connection = database.connect(userCode);
    }

    @Override
    public void writeBatch(List<T> batch) throws Exception {
        if (connection == null) {
            connection = database.connect(userCode);
        }
        try {
            send(connection, batch);
            commit(connection, batch.size());
        } catch (Exception e) {
            boolean rolledBack = endTransaction();
            if (rolledBack && mayHideFaultOfTable(e, batch)) {
                try {
                    throwIfTableIsAtFault(connection, batch.get(0), e);
                } finally {
                    endTransaction();
                }
            }
            // Connector/J reports some lost connections as nothing but a closed statement.
            throw rolledBack || !(e instanceof SQLException)
                    ? e
                    : new SQLRecoverableException("The connection was lost: " + e.getMessage(), e);
        }
    }

    /** Not on PostgreSQL, where many savepoints in a transaction slow every session down. */
    @Override
    public boolean canStage() {
        try {
            return connection != null && MysqlSession.isOn(connection);
        } catch (SQLException lost) {
            return false;
        }
    }

    @Override
    public void stage(List<T> part) throws Exception {
        Connection open = requireNonNull(connection);
        Optional<RejectedBatchException> rejection;
        try {
            rejection = sendOrTakeBack(open, part);
        } catch (Exception e) {
            endTransaction();
            // Thrown by a user's code, it would say that the earlier parts are still there.
            throw e instanceof RejectedBatchException ? new SQLException(e) : e;
        }
        if (rejection.isPresent()) {
            throw rejection.get();
        }
    }

    @Override
    public void commit() throws SQLException {
        saved = false;
        try {
            requireNonNull(connection).commit();
        } catch (SQLException | RuntimeException e) {
            endTransaction();
            throw e;
        }
    }

    @Override
    public void close() throws SQLException {
        Connection closing = connection;
        connection = null;
        prepared.clear();
        tables.clear();
        if (closing != null) {
            closing.close();
        }
    }

    private Optional<RejectedBatchException> sendOrTakeBack(Connection open, List<T> part)
            throws Exception {
        // Not by JDBC's methods: to a URL with several hosts, any rollback() ends the transaction,
        // and the driver goes on with another connection.
        try (Statement control = open.createStatement()) {
            if (!saved) {
                control.execute("SAVEPOINT flink_dirty");
                saved = true;
            }
            try {
                send(open, part);
                saved = false;
                return Optional.empty();
            } catch (RejectedBatchException e) {
                clearBatches();
                // This fails if the server has ended the transaction, and the savepoint with it.
                control.execute("ROLLBACK TO SAVEPOINT flink_dirty");
                if (mayHideFaultOfTable(e, part)) {
                    throwIfTableIsAtFault(open, part.get(0), e);
                }
                return Optional.of(e);
            }
        }
    }

    /** Neighbours with the same statement go as one JDBC batch; order is never changed. */
    private void send(Connection open, List<T> batch) throws Exception {
        PreparedStatement pending = null;
        int pendingFrom = 0;
        for (int i = 0; i < batch.size(); i++) {
            PreparedStatement statement = bind(open, batch.get(i), i);
            if (statement != pending) {
                execute(pending, pendingFrom, batch.size());
                pending = statement;
                pendingFrom = i;
            }
        }
        execute(pending, pendingFrom, batch.size());
    }

    /** Adds the record to the JDBC batch of its statement, and returns that statement. */
    private PreparedStatement bind(Connection open, T record, int index) throws Exception {
        try {
            RowStatement<T> chosen = statementFor(record);
            PreparedStatement statement = prepared.get(chosen);
            if (statement == null) {
                statement = open.prepareStatement(chosen.sql);
                prepared.put(chosen, statement);
            }
            chosen.binder.bind(statement, record);
            statement.addBatch();
            return statement;
        } catch (Exception e) {
            throw rejections.ofBinding(e, index);
        } catch (StackOverflowError e) {
            throw rejections.ofOverflow(e, index);
        }
    }

    private RowStatement<T> statementFor(T record) throws Exception {
        for (RowStatement<T> statement : statements) {
            if (statement.condition.filter(record)) {
                return statement;
            }
        }
        throw new BadRecordException("No statement of the sink is for this record.");
    }

    private void execute(@Nullable PreparedStatement statement, int firstIndex, int batchSize)
            throws Exception {
        try {
            if (statement != null) {
                statement.executeBatch();
            }
        } catch (SQLException | RuntimeException e) {
            throw rejections.ofSending(e, firstIndex, batchSize);
        }
    }

    /** A deferred constraint is checked only now. */
    private void commit(Connection open, int batchSize) throws Exception {
        try {
            open.commit();
        } catch (SQLException e) {
            throw rejections.ofSending(e, 0, batchSize);
        }
    }

    private static boolean mayHideFaultOfTable(Exception error, List<?> batch) {
        return error instanceof RejectedBatchException
                && batch.size() == 1
                && error.getCause() instanceof SQLException
                && TableFaults.mayBeBehind((SQLException) error.getCause());
    }

    /** The last check before a row is dirty: throws if the table would reject any row. */
    private void throwIfTableIsAtFault(Connection open, T record, Exception rejection)
            throws Exception {
        SQLException error = (SQLException) requireNonNull(rejection.getCause());
        RowStatement<T> chosen = statementFor(record);
        Optional<Insert> insert = Insert.parse(chosen.sql);
        PreparedStatement statement = prepared.get(chosen);
        if (insert.isEmpty() || statement == null) {
            return;
        }
        if (!tables.containsKey(chosen)) {
            tables.put(chosen, new TableFaults(open, insert.get()));
        }
        Optional<String> fault = tables.get(chosen).behind(error, statement);
        if (fault.isPresent()) {
            throw new SQLException(fault.get(), error);
        }
    }

    /** Rolls back. Returns false if the connection is lost, in which case the server has. */
    private boolean endTransaction() {
        saved = false;
        try {
            clearBatches();
            requireNonNull(connection).rollback();
            return true;
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Could not roll back.", e);
            disconnect();
            return false;
        }
    }

    private void clearBatches() throws SQLException {
        for (PreparedStatement statement : prepared.values()) {
            statement.clearBatch();
        }
    }

    private void disconnect() {
        try {
            close();
        } catch (SQLException e) {
            LOG.debug("Could not close a lost connection.", e);
        }
    }
}
