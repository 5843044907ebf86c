package io.github.flinkdirty.jdbc;

import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.sink.BatchWriter;
import io.github.flinkdirty.sink.RejectedBatchException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes each batch as one transaction, and tells the rows' faults from the database's. */
final class JdbcBatchWriter<T> implements BatchWriter<T> {

    private static final Logger LOG = LoggerFactory.getLogger(IsolatingJdbcSink.class);

    private final Database database;
    private final List<RowStatement<T>> statements;
    private final Rejections rejections;
    private final ClassLoader userCode;
    private final Map<RowStatement<T>, PreparedStatement> prepared = new HashMap<>();
    private final Map<RowStatement<T>, TableFaults> tables = new HashMap<>();
    private @Nullable Connection connection;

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
            // Neighbours with the same statement go as one JDBC batch; order is never changed.
            PreparedStatement pending = null;
            int pendingFrom = 0;
            for (int i = 0; i < batch.size(); i++) {
                PreparedStatement statement = bind(connection, batch.get(i), i);
                if (statement != pending) {
                    execute(pending, pendingFrom, batch.size());
                    pending = statement;
                    pendingFrom = i;
                }
            }
            execute(pending, pendingFrom, batch.size());
            commit(connection, batch.size());
        } catch (Exception e) {
            boolean rolledBack = rollBack(connection);
            if (!rolledBack) {
                disconnect();
            } else if (e instanceof RejectedBatchException
                    && batch.size() == 1
                    && e.getCause() instanceof SQLException) {
                throwIfTableIsAtFault(connection, batch.get(0), (SQLException) e.getCause());
            }
            // Connector/J reports some lost connections as nothing but a closed statement.
            throw rolledBack || !(e instanceof SQLException)
                    ? e
                    : new SQLRecoverableException("The connection was lost: " + e.getMessage(), e);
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

    /** The last check before a row is dirty: throws if the table would reject any row. */
    private void throwIfTableIsAtFault(Connection open, T record, SQLException error)
            throws Exception {
        if (!TableFaults.mayBeBehind(error)) {
            return;
        }
        RowStatement<T> chosen = statementFor(record);
        Optional<Insert> insert = Insert.parse(chosen.sql);
        PreparedStatement statement = prepared.get(chosen);
        if (insert.isEmpty() || statement == null) {
            return;
        }
        try {
            if (!tables.containsKey(chosen)) {
                tables.put(chosen, new TableFaults(open, insert.get()));
            }
            Optional<String> fault = tables.get(chosen).behind(error, statement);
            if (fault.isPresent()) {
                throw new SQLException(fault.get(), error);
            }
        } finally {
            if (!rollBack(open)) {
                disconnect();
            }
        }
    }

    /** Returns false if the connection is lost, in which case the server has rolled back. */
    private boolean rollBack(Connection open) {
        try {
            for (PreparedStatement statement : prepared.values()) {
                statement.clearBatch();
            }
            open.rollback();
            return true;
        } catch (SQLException e) {
            LOG.debug("Could not roll back.", e);
            return false;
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
