package io.github.flinkdirty.mysql.replay;

import static io.github.flinkdirty.testing.contract.StoreJobs.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.Tasks;
import io.github.flinkdirty.testing.TestDatabase;
import io.github.flinkdirty.testing.contract.StoreJobs;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the store contract leaves out, through the released class. */
@Timeout(120)
class ReplayTest {

    private static final Queue<String> SEEN = new ConcurrentLinkedQueue<>();
    private static StoreJobs jobs;

    private TestDatabase db;
    private DirtyConfig config;

    @BeforeAll
    static void startCluster() throws Exception {
        jobs = new StoreJobs();
    }

    @AfterAll
    static void stopCluster() throws Exception {
        jobs.close();
    }

    @BeforeEach
    void createDatabase() {
        db = TestDatabase.create();
        config = DirtyConfig.from(db.options("max-rows", "-1"));
        SEEN.clear();
    }

    @AfterEach
    void dropDatabase() {
        if (db != null) {
            db.close();
        }
    }

    @Test
    void marksWhatARestoredCheckpointCoversWithoutSendingItAgain() throws Exception {
        store(config, "parse", IntStream.range(0, 2500).mapToObj(i -> "r" + i).toList());
        db.execute("ALTER TABLE dirty_data_entry ADD CONSTRAINT no_marks CHECK (status = 'open')");
        JobID id = submit(replay(), StoreJobs.NEVER);
        await().atMost(PATIENCE).until(() -> SEEN.size() == 2500);
        try (LogCapture log = new LogCapture()) {
            jobs.checkpoint(id);
            await().atMost(PATIENCE).until(() -> !log.containing("no_marks").isEmpty());
        }
        db.execute("ALTER TABLE dirty_data_entry DROP CONSTRAINT no_marks");

        jobs.awaitSuccess(id);
        assertThat(SEEN.size()).isEqualTo(2500);
        assertThat(statuses()).containsExactly("replayed|2500");
    }

    @Test
    void waitsForACheckpointWhenItsStateIsFull() throws Exception {
        store(config, "parse", List.of("r"));
        String rest =
                "writer_id, epoch, cause_id, created_ms, message, payload, payload_kind,"
                        + " payload_size, fatal";
        for (int rows = 1; rows <= 100_000; rows *= 2) {
            db.execute(
                    "INSERT INTO dirty_data_entry (seq, %s) SELECT seq + %s, %1$s FROM dirty_data_entry WHERE seq + %2$s <= 100001"
                            .formatted(rest, rows));
        }
        JobID id = submit(replay(), StoreJobs.NEVER);
        await().atMost(PATIENCE).until(() -> SEEN.size() >= 100_000);
        jobs.checkpoint(id);
        await().atMost(PATIENCE).until(() -> SEEN.size() == 100_001);
        assertThat(statuses()).containsExactly("open|1", "replayed|100000");

        jobs.checkpoint(id);
        jobs.awaitSuccess(id);
        assertThat(statuses()).containsExactly("replayed|100001");
    }

    @Test
    void filtersSelectWhatIsSent() throws Exception {
        store(config, "parse", List.of("a", "b"));
        store(config, "sink", List.of("c"));
        assertThat(
                        replay().withCause("IllegalStateException")
                                .withField("f")
                                .preview()
                                .getReplayableCount())
                .isEqualTo(3);
        for (Replay none :
                List.of(
                        replay().withCause("Exception"),
                        replay().withField("other"),
                        replay().since(Instant.now().plusSeconds(60)),
                        replay().until(Instant.EPOCH))) {
            assertThat(none.preview().getReplayableCount()).isZero();
        }
        jobs.awaitSuccess(submit(replay().withStage("sink"), Duration.ofMillis(20)));
        assertThat(SEEN).containsExactly("c");
        assertThat(statuses()).containsExactly("open|2", "replayed|1");
    }

    @Test
    void readsFromTheFirstCollectorThatHasAStore() throws IOException {
        store(config, "parse", List.of("a"));
        DirtyConfig several = DirtyConfig.from(db.options("output-type", "log, mysql"));

        assertThat(Replay.of(several, "load").preview().getReplayableCount()).isOne();
    }

    @Test
    void refusesWhatCannotWork() {
        assertThatThrownBy(() -> replay().preview()).hasMessageContaining("does not exist");
        store(config, "parse", List.of("a"));
        assertThatThrownBy(() -> Replay.of(config, "typo").preview())
                .hasMessageContaining("no job with the id or name 'typo'");
        assertThatThrownBy(() -> Replay.of(DirtyConfig.builder().build(), "load"))
                .hasMessageContainingAll("output-type", "[log]", "Stores found: [mysql]");
        StreamExecutionEnvironment env = new StreamExecutionEnvironment();
        assertThatThrownBy(() -> replay().read(env, "r"))
                .hasMessageContaining("checkpointing.interval");
        env.enableCheckpointing(100).getCheckpointConfig().enableUnalignedCheckpoints();
        assertThatThrownBy(() -> replay().read(env, "r")).hasMessageContaining("aligned");
    }

    private Replay replay() {
        return Replay.of(config, "load");
    }

    private void store(DirtyConfig options, String stage, List<?> records) {
        try (DirtyManager manager = new DirtyManager(options, Tasks.context(stage))) {
            for (int i = 0; i < records.size(); i++) {
                manager.collect(
                        records.get(i), new IllegalStateException("no"), "f", stage, "in:" + i);
            }
            manager.finish();
        }
        db.execute("UPDATE dirty_data_writer SET job_name = 'load'");
    }

    private JobID submit(Replay replay, Duration checkpoints) throws Exception {
        StreamExecutionEnvironment env = StoreJobs.environment(checkpoints);
        replay.read(env, "replay")
                .map(raw -> SEEN.add(new String(raw.getValue(), UTF_8)))
                .sinkTo(new DiscardingSink<>());
        return jobs.submit(env, "replay");
    }

    private List<String> statuses() {
        return db.rows("SELECT status, COUNT(*) FROM dirty_data GROUP BY status ORDER BY status");
    }
}
