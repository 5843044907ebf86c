package io.github.flinkdirty.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.Mysqld;
import io.github.flinkdirty.testing.Switchover;
import io.github.flinkdirty.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink's connection, on servers with hostile defaults and on one that is demoted. */
class SinkConnectionTest extends SinkJobs {

    private static final AtomicBoolean DEMOTED = new AtomicBoolean();
    private static volatile Switchover cluster;

    @ParameterizedTest(name = "on MariaDB: {0}")
    @ValueSource(booleans = {false, true})
    void nothingIsChangedToFitAndTheUsersSettingsStay(boolean mariaDb) throws Exception {
        try (TestDatabase target =
                        mariaDb ? TestDatabase.createOnMariaDb() : TestDatabase.create();
                LogCapture log = new LogCapture()) {
            target.execute("CREATE TABLE t (n INT, s VARCHAR(4), x DOUBLE, zone TEXT)");
            String url =
                    target.urlWithOrdinaryAccount()
                            + "&jdbcCompliantTruncation=false"
                            + "&sessionVariables=sql_mode=ANSI_QUOTES,time_zone='-03:00'";
            run(
                    sink(url, "INSERT INTO \"t\" VALUES (?, ?, ?, @@time_zone)", "retry-time", "0")
                            .batchSize(2),
                    List.of(
                            Row.of(1, "'\\中😀", 1.0),
                            Row.of(2, "too long", 1.0),
                            Row.of(3, "ok", Double.NaN),
                            Row.of(4, "ok", 1.0)));

            assertThat(target.rows("SELECT n, s, zone FROM t ORDER BY n"))
                    .containsExactly("1|'\\中😀|-03:00", "4|ok|-03:00");
            assertThat(dirty()).containsExactly("2|s", "3|null");
            assertThat(log.containing("fractions of a second")).hasSize(target.isMariaDb() ? 1 : 0);
        }
    }

    /** Under this mode the driver sends text that holds a quote as bytes. */
    @Test
    void textStaysTextUnderNoBackslashEscapes() throws Exception {
        db.execute("CREATE TABLE t (n INT, j JSON, l TEXT CHARACTER SET latin1)");
        String url =
                db.urlWithAccount()
                        + "&sessionVariables=sql_mode='NO_BACKSLASH_ESCAPES,ANSI_QUOTES'";
        run(
                sink(url, "INSERT INTO \"t\" VALUES (?, ?, ?)"),
                List.of(
                        Row.of(1, "{\"a\": 1}", "a"),
                        Row.of(2, "2", "l'é \\n"),
                        Row.of("3'", "3", "c")));

        assertThat(db.rows("SELECT * FROM t ORDER BY n"))
                .containsExactly("1|{\"a\": 1}|a", "2|2|l'é \\n");
        assertThat(dirty()).containsExactly("\"3'\"|n");

        assertThatThrownBy(
                        () ->
                                run(
                                        sink(url, "INSERT INTO t VALUES (?, ?, 'C:\\new')"),
                                        List.of(Row.of(4, "4"))))
                .rootCause()
                .hasMessageContainingAll("backslash", "NO_BACKSLASH_ESCAPES");
    }

    @Test
    void demotedPrimaryIsLeftForTheNewOne() throws Exception {
        try (Mysqld first = Mysqld.launch("--skip-log-bin");
                Switchover switchover = new Switchover(first)) {
            cluster = switchover;
            switchover.firstPrimary().execute("CREATE TABLE t (n INT, s TEXT)");
            run(
                    IsolatingJdbcSink.<Row>builder(
                                    DirtyData.from(DirtyConfig.from(db.options())),
                                    switchover.url())
                            .statement(
                                    "INSERT INTO t VALUES (?, ?)",
                                    (statement, row) -> {
                                        if (row.<Integer>getFieldAs(0) == 3
                                                && !DEMOTED.getAndSet(true)) {
                                            cluster.demote();
                                        }
                                        bindAll(statement, row);
                                    })
                            .flushInterval(Duration.ZERO)
                            .batchSize(2),
                    numbered(6, n -> "ok"));

            assertThat(switchover.firstPrimary().rows("SELECT n FROM t")).containsExactly("1", "2");
            assertThat(switchover.secondPrimary().rows("SELECT n FROM t"))
                    .containsExactly("1", "2", "3", "4", "5", "6");
            assertThat(dirty()).isEmpty();
        }
    }
}
