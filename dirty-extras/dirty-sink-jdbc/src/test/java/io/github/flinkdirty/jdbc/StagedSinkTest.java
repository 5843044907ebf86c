package io.github.flinkdirty.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdirty.testing.TcpProxy;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream with bad rows in every batch, so that all but the first are split by savepoints. */
class StagedSinkTest extends SinkJobs {

    private static final String INSERT = "INSERT INTO t (n, s) VALUES (?, ?)";
    private static final int ROWS = 600;
    private static final int BATCH = 200;
    private static final IntPredicate BAD = n -> n % 37 == 0 || n == 401 || n == 402 || n == ROWS;

    @BeforeEach
    void createTable() {
        db.execute("CREATE TABLE t (arrival SERIAL, n INT, s VARCHAR(3))");
    }

    /** Without rewriting, a rejected part has written the rows around its bad one. */
    @ParameterizedTest
    @ValueSource(strings = {"", "&rewriteBatchedStatements=false", "&useServerPrepStmts=true"})
    void goodRowsAreWrittenOnceAndInOrder(String urlOption) throws Exception {
        long savepoints = savepoints();

        assertThat(
                        run(sink(db.urlWithAccount() + urlOption, INSERT).batchSize(BATCH), rows())
                                .getAllAccumulatorResults())
                .containsEntry("numWrite", (long) numbers(BAD.negate(), "").size());

        assertThat(savepoints()).isGreaterThan(savepoints);
        assertEachRowIsInItsPlace();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SAVEPOINT", "ROLLBACK TO", "(560, "})
    void lostConnectionRepeatsNoRowAndNoEntry(String request) throws Exception {
        try (TcpProxy proxy = db.proxy()) {
            proxy.cutAnswers(request, 1);

            run(
                    sink(db.url(proxy), INSERT)
                            .credentials(db.user(), db.password())
                            .batchSize(BATCH),
                    rows());

            assertThat(proxy.cutsLeft()).isZero();
        }
        assertEachRowIsInItsPlace();
    }

    /** The driver takes another connection whenever it thinks that a transaction has ended. */
    @Test
    void urlThatBalancesLosesNoRow() throws Exception {
        try (TcpProxy one = db.proxy();
                TcpProxy other = db.proxy()) {
            String url =
                    db.url(one)
                            .replace(
                                    "jdbc:mysql://",
                                    "jdbc:mysql:loadbalance://127.0.0.1:" + other.port() + ",");

            run(sink(url, INSERT).credentials(db.user(), db.password()).batchSize(50), rows());
        }
        assertEachRowIsInItsPlace();
    }

    @Test
    void rowIsRejectedForOneThatIsNotCommittedYet() throws Exception {
        db.execute("ALTER TABLE t ADD UNIQUE (n)");

        run(
                sink(db.urlWithAccount(), INSERT).batchSize(3),
                List.of(
                        Row.of(1, "a"),
                        Row.of(1, "b"),
                        Row.of(2, "c"),
                        Row.of(3, "d"),
                        Row.of(3, "e"),
                        Row.of(4, "f")));

        assertThat(db.rows("SELECT s FROM t ORDER BY arrival")).containsExactly("a", "c", "d", "f");
        assertThat(db.rows("SELECT dirty_data FROM dirty_data ORDER BY seq"))
                .containsExactly("{\"f0\":1,\"f1\":\"b\"}", "{\"f0\":3,\"f1\":\"e\"}");
    }

    @Test
    void counterThatIsUsedUpBlamesNoGoodRow() {
        db.execute("ALTER TABLE t MODIFY arrival SMALLINT AUTO_INCREMENT, AUTO_INCREMENT = 31000");

        assertThatThrownBy(
                        () ->
                                run(
                                        sink(db.urlWithAccount(), INSERT).batchSize(20),
                                        numbered(2000, n -> n % 10 == 0 ? "too long" : "ok")))
                .hasStackTraceContaining("used up");

        assertThat(dirty()).hasSizeGreaterThan(2).allMatch(entry -> entry.endsWith("0|s"));
    }

    private void assertEachRowIsInItsPlace() {
        assertThat(db.rows("SELECT n FROM t ORDER BY arrival"))
                .isEqualTo(numbers(BAD.negate(), ""));
        assertThat(dirty()).isEqualTo(numbers(BAD, "|s"));
    }

    private long savepoints() {
        return Long.parseLong(
                db.rows("SHOW GLOBAL STATUS LIKE 'Com_savepoint'")
                        .get(0)
                        .replace("Com_savepoint|", ""));
    }

    private static List<Row> rows() {
        return numbered(ROWS, n -> BAD.test(n) ? "too long" : "ok");
    }

    private static List<String> numbers(IntPredicate which, String suffix) {
        return IntStream.rangeClosed(1, ROWS).filter(which).mapToObj(n -> n + suffix).toList();
    }
}
