package io.github.flinkdirty.jdbc;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdirty.config.DirtyOptions;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.jdbc.internal.JdbcDrivers;
import io.github.flinkdirty.sink.BatchWriter;
import io.github.flinkdirty.sink.IsolatingSink;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;

/**
 * Writes records to a {@link JdbcTable}, or with your own SQL statement and a binder. A row that
 * the database rejects for its values is stored as dirty, with its own error and column, and the
 * rest of its batch is written. Lost connections, deadlocks and time-outs are retried for {@code
 * dirty-data.retry-time}; a missing table, column or permission, or a counter that is used up,
 * fails the task. The classifier of {@link DirtyData#withClassifier} is asked about any other
 * error; without one, that fails the task.
 *
 * <p>It is at least once, and needs a table with transactions. <b>Prefer an upsert.</b> A plain
 * {@code INSERT} that comes again writes its row twice, or, if the table has a key, is rejected as
 * a duplicate and stored as dirty although the row is there.
 *
 * <pre>{@code
 * orders.sinkTo(
 *         IsolatingJdbcSink.<Order>builder(dirty, url)
 *                 .statement("REPLACE INTO ids VALUES (?)", (row, o) -> row.setLong(1, o.id))
 *                 .build());
 * }</pre>
 *
 * <p>Each batch, of 500 rows or 1 s by default, is one transaction. A rejected one is rolled back
 * and split, at the row that the server names or else in halves. On MySQL and MariaDB, while more
 * than one row in a thousand is bad, that is done with savepoints in one transaction. The {@code
 * dirty-data.jdbc.*} options are the collector's alone.
 *
 * <p>MySQL reports a used-up counter as a duplicate key, and PostgreSQL an omitted column as a
 * null. To tell these from a bad row, the sink reads the table's columns from the catalog once.
 * That works for an {@code INSERT} into a table, not through a view or a procedure.
 *
 * <h2>Sessions</h2>
 *
 * <p>The sink and the connector {@code dirty-jdbc} write your tables, so they set only these on
 * MySQL and MariaDB:
 *
 * <ul>
 *   <li>{@code autocommit}, {@code completion_type}: off, {@code NO_CHAIN}. A batch is one
 *       transaction.
 *   <li>{@code sql_mode}: yours, and {@code STRICT_TRANS_TABLES}. A value that does not fit is
 *       rejected and stored as dirty. Write {@code INSERT IGNORE} to have it changed to fit.
 *   <li>{@code NO_BACKSLASH_ESCAPES}: off, with MySQL's driver. Under it the driver sends text with
 *       a quote as bytes, which garbles it. Where the mode is on, a statement that holds a
 *       backslash is refused, and {@code LIKE ?} takes a backslash for its escape character.
 *   <li>{@code lc_messages}: {@code en_US}. The column and the row at fault are read from the
 *       error.
 *   <li>{@code sql_select_limit}, {@code max_join_size}: no limit. They would shorten or refuse
 *       what the driver reads about your table.
 * </ul>
 *
 * <p>The time zone is UTC for a table with an instant. Otherwise it, the isolation, the other SQL
 * modes, {@code sql_safe_updates} and the checks of keys stay as the server and the URL have them.
 * With a URL that names several hosts, Connector/J opens further connections by itself. These are
 * strict unless the URL has {@code jdbcCompliantTruncation=false}, and get {@code completion_type},
 * {@code lc_messages} and the limits only from {@code sessionVariables} in the URL.
 *
 * <p>On PostgreSQL the sink only turns autocommit off.
 *
 * <p>A row above {@code max_allowed_packet} is dirty.
 *
 * <p>MySQL's driver takes MariaDB 10 for MySQL 5.5, and drops the fractions of a second from a
 * {@code Timestamp} or a {@code java.time} value. {@code dirty-jdbc} sends times as text, which
 * keeps them. In a binder of your own, set them with {@code setString}, or give the sink MariaDB's
 * driver and a {@code jdbc:mariadb:} URL. The sink logs a warning when it connects to such a server
 * through MySQL's driver. The sink has not been run with MariaDB's driver.
 */
@PublicEvolving
public final class IsolatingJdbcSink<T> extends IsolatingSink<T> {

    private static final long serialVersionUID = 1L;

    private final Database database;
    private final List<RowStatement<T>> statements;
    private final ErrorClassifier classifier;
    private final @Nullable TypeInformation<T> recordType;

    private IsolatingJdbcSink(Builder<T> builder) {
        super(builder.dirty, builder.batchSize, builder.flushInterval);
        checkArgument(!builder.statements.isEmpty(), "The sink needs a table or a statement.");
        this.database =
                new Database(
                        builder.url,
                        builder.account,
                        builder.mysqlInUtc,
                        builder.dirty.getConfig().get(DirtyOptions.STORE_TIMEOUT),
                        builder.statements.stream().map(each -> each.sql).toArray(String[]::new));
        this.statements = List.copyOf(builder.statements);
        this.classifier = builder.dirty.getClassifier().orElseGet(ErrorClassifier::standard);
        this.recordType = builder.recordType;
    }

    /** Starts a sink for the database at the JDBC URL. Its driver must be on the class path. */
    public static <T> Builder<T> builder(DirtyData dirty, String url) {
        return new Builder<>(dirty, url);
    }

    @Override
    protected BatchWriter<T> createBatchWriter(WriterInitContext context) throws IOException {
        JdbcDrivers.releaseWith(context.getUserCodeClassLoader());
        return connect(context.getUserCodeClassLoader().asClassLoader());
    }

    BatchWriter<T> connect(ClassLoader userCode) throws IOException {
        try {
            return new PrimaryFollower<>(
                    new JdbcBatchWriter<>(database, statements, classifier, userCode));
        } catch (SQLException e) {
            throw new IOException("Could not connect to " + database + ": " + e.getMessage(), e);
        }
    }

    @Override
    protected Optional<TypeInformation<T>> getRecordType() {
        return Optional.ofNullable(recordType);
    }

    /** Sets up an {@link IsolatingJdbcSink}. Only a table or a statement is required. */
    public static final class Builder<T> {

        private final DirtyData dirty;
        private final String url;
        private final List<RowStatement<T>> statements = new ArrayList<>();
        private Account account = Account.IN_THE_URL;
        private boolean mysqlInUtc;
        private int batchSize = 500;
        private Duration flushInterval = Duration.ofSeconds(1);
        private @Nullable TypeInformation<T> recordType;

        private Builder(DirtyData dirty, String url) {
            this.dirty = dirty;
            this.url = url.strip();
        }

        /** Sets the user and password, unless they are in the URL. */
        public Builder<T> credentials(String username, String password) {
            account = Account.of(username, password);
            return this;
        }

        /**
         * Sets the user, and the name of an environment variable that has the password. Each
         * TaskManager reads its own, so the password is not part of the job.
         */
        public Builder<T> credentialsFromEnv(String username, String passwordVariable) {
            account = Account.withPasswordIn(username, passwordVariable);
            return this;
        }

        /**
         * Writes every record that no earlier statement is for to this table.
         *
         * @throws IllegalArgumentException unless the URL is one of MySQL, MariaDB or PostgreSQL
         */
        public Builder<T> table(JdbcTable<T> table) {
            Dialect dialect = Dialect.of(url);
            statements.addAll(table.statements(dialect));
            mysqlInUtc |= dialect == Dialect.MYSQL && table.hasInstants();
            return this;
        }

        /** Adds the statement for every record that no earlier statement is for. */
        public Builder<T> statement(String sql, Binder<T> binder) {
            return statementIf(record -> true, sql, binder);
        }

        /** Adds a statement for some records, such as the deletes of a changelog. */
        public Builder<T> statementIf(FilterFunction<T> condition, String sql, Binder<T> binder) {
            statements.add(new RowStatement<>(condition, sql, binder));
            return this;
        }

        /** Sets the most records in a transaction; 500 by default. */
        public Builder<T> batchSize(int batchSize) {
            this.batchSize = batchSize;
            return this;
        }

        /** Sets the longest that a record is buffered; 1 s by default, zero for no timer. */
        public Builder<T> flushInterval(Duration flushInterval) {
            this.flushInterval = flushInterval;
            return this;
        }

        /** Gives the type of {@code RowData} records, so that entries show their column names. */
        public Builder<T> recordType(TypeInformation<T> recordType) {
            this.recordType = recordType;
            return this;
        }

        /** Returns the sink. */
        public IsolatingJdbcSink<T> build() {
            return new IsolatingJdbcSink<>(this);
        }
    }
}
