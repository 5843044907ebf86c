package io.github.flinkdirty.benchmarks;

import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.jdbc.Binder;
import io.github.flinkdirty.jdbc.IsolatingJdbcSink;
import io.github.flinkdirty.testing.Options;
import io.github.flinkdirty.testing.TestDatabase;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions;
import org.apache.flink.connector.jdbc.JdbcExecutionOptions;
import org.apache.flink.connector.jdbc.core.datastream.sink.JdbcSink;

/** The isolating JDBC sink against Flink's own, and against redoing a batch row by row. */
final class SinkBenchmarks {

    private static final int BATCH = 500;
    private static final String INSERT = "INSERT INTO target VALUES (?, ?, ?)";

    private SinkBenchmarks() {}

    static void sinkVsStock(Bench bench) throws Exception {
        try (TestDatabase db = TestDatabase.create()) {
            Binder<Long> clean = (row, n) -> bind(row, n, false);
            Sink<Long> stock =
                    JdbcSink.<Long>builder()
                            .withQueryStatement(INSERT, clean::bind)
                            .withExecutionOptions(
                                    JdbcExecutionOptions.builder().withBatchSize(BATCH).build())
                            .buildAtLeastOnce(
                                    new JdbcConnectionOptions.JdbcConnectionOptionsBuilder()
                                            .withUrl(url(db))
                                            .withDriverName("com.mysql.cj.jdbc.Driver")
                                            .build());
            bench.compare(
                    "sink-vs-stock",
                    41,
                    () -> load(db, isolating(db, clean), 15_000, 0),
                    () -> load(db, stock, 15_000, 0));
        }
    }

    static void sinkDirtyVsRowByRow(Bench bench) throws Exception {
        try (TestDatabase db = TestDatabase.create()) {
            Binder<Long> someBad = (row, n) -> bind(row, n, isBad(n));
            bench.compare(
                    "sink-dirty-vs-row-by-row",
                    6,
                    () -> load(db, isolating(db, someBad), 20_000, badAmong(20_000)),
                    () -> load(db, new RowByRow(url(db), someBad), 1500, badAmong(1500)));
        }
    }

    static void sinkDirtyVsClean(Bench bench) throws Exception {
        try (TestDatabase db = TestDatabase.create()) {
            bench.compare(
                    "sink-dirty-vs-clean",
                    14,
                    () ->
                            load(
                                    db,
                                    isolating(db, (row, n) -> bind(row, n, isBad(n))),
                                    20_000,
                                    badAmong(20_000)),
                    () -> load(db, isolating(db, (row, n) -> bind(row, n, false)), 20_000, 0));
            for (boolean dirty : List.of(true, false)) {
                long commits = status(db, "Com_commit");
                long bytes = status(db, "Bytes_received");
                load(
                        db,
                        isolating(db, (row, n) -> bind(row, n, dirty && isBad(n))),
                        20_000,
                        dirty ? badAmong(20_000) : 0);
                bench.print(
                        "  %s: %d commits, %d bytes sent",
                        dirty ? "ours" : "baseline",
                        status(db, "Com_commit") - commits,
                        status(db, "Bytes_received") - bytes);
            }
        }
    }

    static long status(TestDatabase db, String counter) {
        return Long.parseLong(
                db.rows("SHOW GLOBAL STATUS LIKE '" + counter + "'")
                        .get(0)
                        .replace(counter + "|", ""));
    }

    /** One in a hundred, at random places. */
    private static boolean isBad(long n) {
        return new SplittableRandom(n).nextInt(100) == 0;
    }

    private static long badAmong(long rows) {
        return LongStream.rangeClosed(1, rows).filter(SinkBenchmarks::isBad).count();
    }

    private static void bind(PreparedStatement row, long n, boolean bad) throws SQLException {
        row.setLong(1, n);
        row.setInt(2, bad ? 1000 : 1);
        row.setString(3, Workload.line(n));
    }

    private static Sink<Long> isolating(TestDatabase db, Binder<Long> binder) {
        DirtyData dirty =
                DirtyData.from(
                        DirtyConfig.from(Options.of("output-type", "nothing", "max-rows", "-1")));
        return IsolatingJdbcSink.<Long>builder(dirty, url(db))
                .statement(INSERT, binder)
                .batchSize(BATCH)
                .build();
    }

    private static String url(TestDatabase db) {
        return db.urlWithAccount() + "&rewriteBatchedStatements=true";
    }

    private static double load(TestDatabase db, Sink<Long> sink, long rows, long bad)
            throws Exception {
        db.execute(
                "DROP TABLE IF EXISTS target",
                "CREATE TABLE target (n BIGINT PRIMARY KEY, small TINYINT, line VARCHAR(200))");
        double rate = new TimedJob(1, rows, numbers -> numbers.sinkTo(sink)).perSecond;
        Bench.expect(rows - bad, db.count("target"), "rows");
        return rate;
    }

    /** Sends a batch as one statement; if that fails, sends each row under autocommit. */
    private static final class RowByRow implements Sink<Long> {

        private static final long serialVersionUID = 1L;

        private final String url;
        private final Binder<Long> binder;

        RowByRow(String url, Binder<Long> binder) {
            this.url = url;
            this.binder = binder;
        }

        @Override
        public SinkWriter<Long> createWriter(WriterInitContext context) throws IOException {
            try {
                return new Writer(DriverManager.getConnection(url).prepareStatement(INSERT));
            } catch (SQLException e) {
                throw new IOException(e);
            }
        }

        private final class Writer implements SinkWriter<Long> {

            private final PreparedStatement insert;
            private final List<Long> batch = new ArrayList<>();

            Writer(PreparedStatement insert) {
                this.insert = insert;
            }

            @Override
            public void write(Long n, Context context) {
                batch.add(n);
                if (batch.size() == BATCH) {
                    flush(false);
                }
            }

            @Override
            public void flush(boolean endOfInput) {
                if (!send(batch)) {
                    batch.forEach(n -> send(List.of(n)));
                }
                batch.clear();
            }

            @Override
            public void close() throws SQLException {
                insert.getConnection().close();
            }

            private boolean send(List<Long> rows) {
                try {
                    for (long n : rows) {
                        binder.bind(insert, n);
                        insert.addBatch();
                    }
                    insert.executeBatch();
                    return true;
                } catch (SQLException rejected) {
                    return false;
                }
            }
        }
    }
}
