package io.github.flinkdirty.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.testing.ReleasedData;
import io.github.flinkdirty.testing.TestDatabase;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a release has stored opens, whole, in this one. */
class ReleasedDataIT {

    private static final int EVERY = 500;
    private static final int BAD = 3 * Job.RECORDS / EVERY;

    /** Every column; the time and the trace in a form that is short, and the same in any zone. */
    private static final String VIEW_QUERY =
            "SELECT writer_id, seq, job_id, job_name, operator_name, subtask, dirty_data,"
                + " LEFT(SHA2(error_message, 256), 16), field_name,"
                + " ROUND(UNIX_TIMESTAMP(create_time) * 1000), stage, position, exception_class,"
                + " message, HEX(payload), payload_kind, payload_size, fatal, status,"
                + " failed_replays FROM dirty_data ORDER BY writer_id, seq";

    @AutoClose private final TestDatabase db = TestDatabase.create();
    @TempDir private Path folder;

    @BeforeEach
    void createTarget() {
        db.execute("CREATE TABLE target (n BIGINT PRIMARY KEY, v TINYINT)");
    }

    @ParameterizedTest
    @EnumSource
    void aNewJobAddsToTheTablesAndLeavesTheirEntriesAsTheyWere(ReleasedData release)
            throws Exception {
        release.loadInto(db);

        assertThat(job(BAD + 1).start().finish()).isEqualTo(BAD);

        assertThat(db.rows(release.viewQuery()))
                .startsWith(release.viewRows().toArray(String[]::new))
                .hasSize(release.viewRows().size() + BAD);
    }

    @ParameterizedTest
    @EnumSource
    void theSavepointResumesWithItsCountsAndShowsEachRecordOnce(ReleasedData release)
            throws Exception {
        release.loadInto(db);
        long hidden = db.count("dirty_data_history WHERE NOT live");

        assertThat(job(BAD + 1).resume(release.savepointIn(folder)).finish()).isEqualTo(BAD);

        assertEachDirtyRecordOnce();
        assertThat(db.count("dirty_data_history WHERE NOT live"))
                .as("those after the savepoint")
                .isGreaterThan(hidden);
        assertThat(db.count("target")).as("it did not start afresh").isLessThan(Job.RECORDS - 4000);
    }

    @ParameterizedTest
    @EnumSource
    void theLimitGoesOnFromTheSavepoint(ReleasedData release) throws Exception {
        release.loadInto(db);

        assertThat(job(BAD).resume(release.savepointIn(folder)).fatalFailure())
                .contains("records, " + BAD + ",");
    }

    @Test
    void version1ResumesAndFailsOverWithTheGrantsThatItNeeded() throws Exception {
        ReleasedData.V1.loadInto(db);
        db.execute(
                "CREATE USER " + db.name() + " IDENTIFIED BY 'secret'",
                "GRANT SELECT, INSERT, UPDATE ON " + db.name() + ".* TO " + db.name());
        try (Job job =
                job(BAD + 1)
                        .with("dirty-data.jdbc.username", db.name())
                        .with("dirty-data.jdbc.password", "secret")) {
            job.probe.allow(0);
            job.resume(ReleasedData.V1.savepointIn(folder)).checkpoint();
            storeMore(job);
            job.failTask();

            assertThat(job.finish()).isEqualTo(BAD);
        }
        assertEachDirtyRecordOnce();
        assertThat(db.rows("SHOW TABLES")).doesNotContain("dirty_data_lineage");
    }

    /** No test: it writes the files of a new format version into the folder that is named. */
    @Test
    @EnabledIfSystemProperty(named = "record.release", matches = ".+")
    void record() throws Exception {
        Path release = Files.createDirectories(Path.of(System.getProperty("record.release")));
        try (Job job = job(BAD + 1).startFor(3000)) {
            job.checkpoint();
            storeMore(job);
            job.failTask();
            storeMore(job);
            Files.copy(
                    Path.of(URI.create(job.savepoint(folder))).resolve("_metadata"),
                    release.resolve("_metadata"));
            storeMore(job);
        }
        db.execute(
                "UPDATE dirty_data_entry SET status = 'discarded' WHERE payload = '1'",
                "UPDATE dirty_data_entry SET status = 'replayed', failed_replays = 2 WHERE payload"
                        + " = '2'");
        Files.writeString(release.resolve("tables.sql"), TableDump.of(db));
        Files.writeString(
                release.resolve("view.txt"),
                VIEW_QUERY + "\n" + String.join("\n", db.rows(VIEW_QUERY)) + "\n");
    }

    private void assertEachDirtyRecordOnce() {
        assertThat(db.rows("SELECT dirty_data FROM dirty_data ORDER BY dirty_data + 0"))
                .isEqualTo(
                        LongStream.rangeClosed(1, Job.RECORDS)
                                .filter(n -> n % EVERY < 3)
                                .mapToObj(Long::toString)
                                .toList());
    }

    private void storeMore(Job job) {
        long before = db.count("dirty_data_entry");
        job.advance(2000);
        await().until(() -> db.count("dirty_data_entry") > before + 5);
    }

    private Job job(int maxRows) {
        return new Job(
                        "everyKindOfState",
                        db.options(
                                "max-rows",
                                "" + maxRows,
                                "window.size",
                                "1 h",
                                "window.max-rows",
                                "1000",
                                "jdbc.batch-flush-interval",
                                "20"))
                .with("every", EVERY)
                .with("target", db.urlWithAccount())
                .flink("pipeline.name", ReleasedData.JOB)
                .flink("parallelism.default", 2);
    }
}
