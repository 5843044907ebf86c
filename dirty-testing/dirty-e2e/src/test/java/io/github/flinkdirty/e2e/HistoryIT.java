package io.github.flinkdirty.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Savepoints, rollbacks and forks on a real cluster and store. HistoryTest has many more. */
class HistoryIT extends StoredOnce {

    private static final int SEQUENCES =
            Integer.getInteger("history.sequences", Boolean.getBoolean("test.long") ? 10 : 2);
    private static final int STEPS = 8;

    @TempDir Path folder;

    static IntStream seeds() {
        return IntStream.range(0, SEQUENCES);
    }

    /** The job that runs is replaced now and then, and the last one starts from any snapshot. */
    @ParameterizedTest
    @MethodSource("seeds")
    void randomSequence(int seed) throws Exception {
        Random random = new Random(seed * 7919L);
        List<String> snapshots = new ArrayList<>();
        Job job = rescalable(2).startFor(100);
        try {
            snapshots.add(job.savepoint(folder));
            for (int step = 0; step < STEPS; step++) {
                storeSome(job);
                String any = snapshots.get(random.nextInt(snapshots.size()));
                Job next = rescalable(1 + random.nextInt(3));
                switch (random.nextInt(6)) {
                    case 0 -> snapshots.add(job.checkpoint());
                    case 1, 2 -> snapshots.add(job.savepoint(folder));
                    case 3 -> job.failTask();
                    case 4 -> resumeSlowly(next, any).close();
                    default -> {
                        job.close();
                        job = resumeSlowly(next, any);
                    }
                }
            }
            storeSome(job);
        } finally {
            job.close();
        }
        assertEachDirtyRecordOnce(
                rescalable(1 + random.nextInt(3))
                        .resume(snapshots.get(random.nextInt(snapshots.size()))));
    }

    @Test
    void aSavepointThatAFailoverHasPassedBy() throws Exception {
        String savepoint;
        try (Job job = rescalable(2).startFor(100)) {
            job.checkpoint();
            storeSome(job);
            savepoint = job.savepoint(folder);
            job.failTask();
            storeSome(job);
            job.checkpoint();
        }
        assertEachDirtyRecordOnce(rescalable(2).resume(savepoint));
    }

    @Test
    void aRollbackThatIsTakenBack() throws Exception {
        String older;
        String newer;
        try (Job job = rescalable(2).startFor(100)) {
            older = job.savepoint(folder);
            storeSome(job);
            newer = job.savepoint(folder);
        }
        try (Job rollback = resumeSlowly(rescalable(3), older)) {
            storeSome(rollback);
        }
        assertEachDirtyRecordOnce(rescalable(1).resume(newer));
    }

    @Test
    void aForkThatIsAbandonedAndAFailoverOfTheOriginal() throws Exception {
        try (Job job = rescalable(2).startFor(100)) {
            String savepoint = job.savepoint(folder);
            storeSome(job);
            job.checkpoint();
            resumeSlowly(rescalable(2), savepoint).close();
            job.failTask();
            job.finish();

            assertThat(
                            db.rows(
                                    "SELECT dirty_data FROM dirty_data WHERE job_id = '"
                                            + job.id()
                                            + "' ORDER BY dirty_data + 0"))
                    .isEqualTo(numbers(true).mapToObj(Long::toString).toList());
        }
    }

    /** Flink 1.20's State Processor API writes 0 for the id, which follows two numbers. */
    @Test
    void aSavepointWhoseIdIsReset() throws Exception {
        String savepoint;
        try (Job job = rescalable(2).startFor(100)) {
            job.checkpoint();
            job.checkpoint();
            storeSome(job);
            savepoint = job.savepoint(folder);
            storeSome(job);
        }
        Path metadata = Path.of(URI.create(savepoint)).resolve("_metadata");
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(metadata));
        assertThat(bytes.getLong(8)).isEqualTo(3);
        Files.write(metadata, bytes.putLong(8, 0).array());

        try (Job job = resumeSlowly(rescalable(2), savepoint)) {
            savepoint = job.savepoint(folder);
            storeSome(job);
        }
        assertEachDirtyRecordOnce(rescalable(2).resume(savepoint));
    }

    @Test
    void twoResumesFromASavepointThatIsOlderThanTheGuard() throws Exception {
        String savepoint;
        try (Job bare = job("unguarded").with("readers", 2).startFor(1000)) {
            savepoint = bare.savepoint(folder);
        }
        String path = "execution.state-recovery.path";
        rescalable(2).flink(path, savepoint).resume(savepoint).finish();
        List<String> once = db.rows("SELECT dirty_data FROM dirty_data ORDER BY 1");

        rescalable(3).flink(path, savepoint).resume(savepoint).finish();

        assertThat(db.rows("SELECT dirty_data FROM dirty_data ORDER BY 1"))
                .isNotEmpty()
                .isEqualTo(once);
        assertThat(db.count("dirty_data_history")).isEqualTo(2L * once.size());
    }

    /** Flink drops the state of a subtask that has finished, so no heir can name it. */
    @Test
    void aSubtaskThatFinishedBeforeTheSavepoint() throws Exception {
        String savepoint;
        try (Job job = job("uneven").flink("parallelism.default", 2).startFor(0)) {

            await().until(() -> job.checkpoint() != null && job.hasFinishedTask());
            savepoint = job.savepoint(folder);
            storeSome(job);
        }
        job("uneven").flink("parallelism.default", 2).resume(savepoint).finish();

        assertThat(db.rows("SELECT dirty_data FROM dirty_data ORDER BY dirty_data + 0"))
                .isEqualTo(numbers(true).mapToObj(Long::toString).toList());
    }

    private Job rescalable(int parallelism) {
        return job("shuffled")
                .with("readers", 2)
                .flink("parallelism.default", parallelism)
                .flink("execution.checkpointing.dir", folder.toUri())
                .flink(
                        "execution.checkpointing.externalized-checkpoint-retention",
                        "RETAIN_ON_CANCELLATION");
    }

    private void storeSome(Job job) {
        long before = db.count("dirty_data_entry");
        job.advance(300);
        await().until(() -> db.count("dirty_data_entry") > before + 10);
    }

    private static Job resumeSlowly(Job job, String savepoint) throws Exception {
        job.probe.allow(0);
        job.resume(savepoint).advance(100);
        return job;
    }
}
