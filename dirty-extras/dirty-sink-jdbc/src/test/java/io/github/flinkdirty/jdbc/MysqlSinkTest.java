package io.github.flinkdirty.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.failure.ErrorClassifier;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.internal.text.Causes;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.Tasks;
import io.github.flinkdirty.testing.TcpProxy;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlSinkTest extends SinkJobs {

    private static final String INSERT = "INSERT INTO t (n, s) VALUES (?, ?)";

    @BeforeEach
    void createTable() {
        db.execute("CREATE TABLE t (arrival SERIAL, n INT, s VARCHAR(3), KEY (n))");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&rewriteBatchedStatements=false", "&useServerPrepStmts=true"})
    void thirdOfFiveRowsIsRejectedAndFourAreWrittenOnce(String urlOption) throws Exception {
        run(
                sink(db.urlWithAccount() + urlOption, INSERT),
                numbered(5, n -> n == 3 ? "too long" : "ok"));
        assertThat(written()).containsExactly("1", "2", "4", "5");
        assertThat(dirty()).containsExactly("3|s");
    }

    @Test
    void twoOfAThousandAreDirtyEachWithItsOwnErrorAndWithoutRetry() throws Exception {
        db.execute("ALTER TABLE t MODIFY s VARCHAR(3) NOT NULL");
        try (LogCapture log = new LogCapture()) {
            JobExecutionResult result =
                    run(
                            sink(db.urlWithAccount(), INSERT).batchSize(1000),
                            numbered(1000, n -> n == 137 ? "too long" : n == 802 ? null : "ok"));
            assertThat(result.getAllAccumulatorResults())
                    .containsEntry("numWrite", 998L)
                    .containsEntry("nErrors", 2L);
            assertThat(log.containing("will retry")).isEmpty();
        }
        assertThat(written())
                .isEqualTo(
                        IntStream.rangeClosed(1, 1000)
                                .filter(n -> n != 137 && n != 802)
                                .mapToObj(Integer::toString)
                                .toList());
        assertThat(db.rows("SELECT dirty_data, message FROM dirty_data ORDER BY seq"))
                .satisfiesExactly(
                        first -> assertThat(first).contains(":137,", "Data too long"),
                        second -> assertThat(second).contains(":802,", "cannot be null"));
    }

    @Test
    void everyKindOfBadValueIsDirty() throws Exception {
        db.execute(
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "INSERT INTO parent VALUES (1)",
                "CREATE TABLE kinds (n INT PRIMARY KEY, i INT CHECK (i <> 13), d DATE, x DOUBLE, l"
                    + " VARCHAR(9) CHARACTER SET latin1, e ENUM('a'), j JSON, p INT, b LONGTEXT,"
                    + " FOREIGN KEY (p) REFERENCES parent (id))");
        int packet = Integer.parseInt(db.rows("SELECT @@max_allowed_packet").get(0));
        Object[][] bad = {
            {1, 1L << 40},
            {1, "#N/A"},
            {1, "12abc"},
            {1, 13},
            {2, "2023-02-30"},
            {3, Double.NaN},
            {4, "😀"},
            {5, "z"},
            {6, "{"},
            {7, 2},
            {8, "x".repeat(packet)},
            {0, 0}
        };
        List<Row> rows = new ArrayList<>();
        for (int n = 0; n <= bad.length + 1; n++) {
            Row row = Row.of(n, 1, "2023-02-28", 1.0, "é", "a", "{}", 1, "");
            if (n > 0 && n <= bad.length) {
                row.setField((int) bad[n - 1][0], bad[n - 1][1]);
            }
            rows.add(row);
        }

        run(
                sink(db.urlWithAccount(), "INSERT INTO kinds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"),
                rows);

        assertThat(db.rows("SELECT n FROM kinds")).containsExactly("0", "13");

        assertThat(dirty())
                .containsExactly(
                        "1|i",
                        "2|i",
                        "3|i",
                        db.isMariaDb() ? "4|i" : "4|null",
                        "5|d",
                        "6|null",
                        "7|l",
                        "8|e",
                        "9|j",
                        "10|p",
                        "11|null",
                        "0|null");
    }

    @Test
    void recordThatTheBinderCannotTakeIsDirty() throws Exception {
        IsolatingJdbcSink.Builder<Row> sink =
                IsolatingJdbcSink.<Row>builder(
                                DirtyData.from(DirtyConfig.from(db.options("max-rows", "2"))),
                                db.url())
                        .credentials(db.user(), db.password())
                        .statement(
                                "INSERT INTO t (n) VALUES (?)",
                                (statement, row) ->
                                        statement.setInt(1, row.<Integer>getFieldAs(1)));
        run(sink, numbered(3, n -> n == 2 ? null : n));
        assertThat(written()).containsExactly("1", "3");
        assertThat(dirty()).containsExactly("2|null");
    }

    @Test
    void classifierDecidesWhatABinderMayThrow() {
        DirtyData strict =
                DirtyData.from(DirtyConfig.from(db.options("max-rows", "9")))
                        .withClassifier(ErrorClassifier.causedBy(NumberFormatException.class));
        IsolatingJdbcSink.Builder<Row> sink =
                IsolatingJdbcSink.<Row>builder(strict, db.urlWithAccount())
                        .statement(
                                "INSERT INTO t (n) VALUES (?)",
                                (statement, row) ->
                                        statement.setInt(1, row.<Integer>getFieldAs(1)));

        assertThatThrownBy(() -> run(sink, numbered(3, n -> n == 2 ? null : n)))
                .hasRootCauseInstanceOf(NullPointerException.class);
        assertThat(dirty()).isEmpty();
    }

    @Test
    void passwordInAUrlThatCannotBeReadIsNotShown() {
        Throwable failure =
                catchThrowable(
                        () ->
                                run(
                                        sink("jdbc:mysql://me:hunter2#x@127.0.0.1/x", "SELECT ?"),
                                        numbered(1, n -> n)));

        assertThat(ExceptionUtils.stringifyException(failure))
                .contains("me:******@")
                .doesNotContain("hunter2");
    }

    @Test
    void statementsOfAChangelogKeepTheirOrder() throws Exception {
        IsolatingJdbcSink.Builder<Row> sink =
                IsolatingJdbcSink.<Row>builder(
                                DirtyData.from(DirtyConfig.from(db.options("max-rows", "2"))),
                                db.urlWithAccount())
                        .statementIf(
                                row -> "-".equals(row.getField(1)),
                                "DELETE FROM t WHERE n = ?",
                                (statement, row) -> statement.setObject(1, row.getField(0)))
                        .statement(INSERT, SinkJobs::bindAll);
        run(
                sink,
                List.of(
                        Row.of(1, "a"),
                        Row.of(2, "a"),
                        Row.of(1, "-"),
                        Row.of(3, "too long"),
                        Row.of(1, "b"),
                        Row.of(2, "-")));
        assertThat(db.rows("SELECT n, s FROM t")).containsExactly("1|b");
        assertThat(dirty()).containsExactly("3|s");
    }

    @Test
    void connectionResetsTwiceAndEveryRowIsWrittenOnce() throws Exception {
        try (TcpProxy proxy = db.proxy()) {
            proxy.cutAnswers("cut", 2);
            run(
                    sink(db.url(proxy), INSERT).credentials(db.user(), db.password()),
                    numbered(700, n -> n == 600 ? "cut" : "ok"));
            assertThat(proxy.cutsLeft()).isZero();
        }
        assertThat(written()).hasSize(700).doesNotHaveDuplicates();
        assertThat(dirty()).isEmpty();
    }

    @Test
    void deadlockIsRetried() throws Exception {
        db.execute("CREATE TABLE k (n INT PRIMARY KEY, s VARCHAR(3))");
        try (LogCapture log = new LogCapture();
                Connection rival = db.connect();
                Statement statement = rival.createStatement()) {
            // The rival has changed more rows, so the server rolls back the sink.
            rival.setAutoCommit(false);
            statement.execute(
                    "INSERT INTO k (n) VALUES (2), (11), (12), (13), (14), (15), (16), (17), (18)");
            JobClient job =
                    job(
                                    sink(db.urlWithAccount(), "REPLACE INTO k VALUES (?, ?)"),
                                    numbered(2, n -> "ok"))
                            .executeAsync();
            CompletableFuture<JobExecutionResult> result = job.getJobExecutionResult();
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(300))
                    .until(
                            () ->
                                    db.count(
                                                    "information_schema.innodb_trx WHERE trx_state"
                                                            + " = 'LOCK WAIT'")
                                            > 0);
            statement.execute("INSERT INTO k (n) VALUES (1)");
            rival.rollback();
            result.get();
            assertThat(log.containing("will retry"))
                    .singleElement()
                    .asString()
                    .contains("Deadlock");
        }
        assertThat(db.rows("SELECT n, s FROM k")).containsExactly("1|ok", "2|ok");
        assertThat(dirty()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "INSERT INTO nowhere VALUES (?, ?) | | doesn't exist",
                "INSERT INTO t (n, unknown) VALUES (?, ?) | | Unknown column",
                "INSERT INTO t (n) VALUES (?) | | index out of range",
                "INSERT INTO information_schema.tables (table_name, engine) VALUES (?, ?) | |"
                        + " denied",
                "INSERT INTO t (n, s) VALUES (?, ?) | &sessionVariables=transaction_read_only=1 |"
                        + " read.only"
            })
    void faultOfTheTableOrServerFailsTheJobAndNothingIsDirty(
            String sql, String urlOption, String reason) {
        Throwable failure =
                catchThrowable(
                        () ->
                                run(
                                        sink(
                                                db.urlWithAccount()
                                                        + Objects.toString(urlOption, ""),
                                                sql,
                                                "retry-time",
                                                "100"),
                                        numbered(3, n -> "ok")));
        assertThat(Causes.root(failure).getMessage()).containsPattern("(?i)" + reason);
        assertThat(dirty()).isEmpty();
    }

    @Test
    void wrongPasswordOrDriverIsNamedWithoutThePassword() {
        // The account must exist: MySQL 8.4 refuses an unknown one with either of two messages.
        Map.of(
                        db.urlWith("password=hunter2&user=" + db.user()),
                        "Access denied",
                        "jdbc:nodb://me:hunter2@127.0.0.1/x",
                        "No JDBC driver")
                .forEach(
                        (url, reason) ->
                                assertThat(
                                                ExceptionUtils.stringifyException(
                                                        catchThrowable(
                                                                () ->
                                                                        run(
                                                                                sink(url, INSERT),
                                                                                numbered(
                                                                                        1,
                                                                                        n ->
                                                                                                "ok")))))
                                        .contains(reason)
                                        .doesNotContain("hunter2"));
    }

    @Test
    void bufferIsWrittenAfterTheFlushIntervalWhileTheJobRuns() throws Exception {
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(1, Tasks.loopback());
        env.fromSequence(1, Long.MAX_VALUE - 1)
                .filter(n -> n == 1)
                .map(n -> Row.of(1, "ok"), Types.ROW(Types.INT, Types.STRING))
                .sinkTo(
                        sink(db.urlWithAccount(), INSERT)
                                .flushInterval(Duration.ofMillis(50))
                                .build());
        JobClient job = env.executeAsync();
        try {
            await().atMost(Duration.ofMinutes(1)).until(() -> written().size() == 1);
        } finally {
            job.cancel().get();
        }
    }

    private List<String> written() {
        return db.rows("SELECT n FROM t ORDER BY arrival");
    }
}
