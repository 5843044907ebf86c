package io.github.flinkdirty.mysql.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.entry.RawRecord;
import io.github.flinkdirty.failure.BadRecordException;
import io.github.flinkdirty.guard.DirtyData;
import io.github.flinkdirty.testing.LogCapture;
import io.github.flinkdirty.testing.Tasks;
import io.github.flinkdirty.testing.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ReplayTest {

    private static final Queue<String> SEEN = new ConcurrentLinkedQueue<>();
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static volatile CountDownLatch gate;
    private static MiniCluster cluster;

    private TestDatabase db;
    private DirtyConfig config;

    @BeforeAll
    static void startCluster() throws Exception {
        cluster =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(Tasks.loopback())
                                .setNumSlotsPerTaskManager(2)
                                .build());
        cluster.start();
    }

    @AfterAll
    static void stopCluster() throws Exception {
        cluster.close();
    }

    @BeforeEach
    void createDatabase() {
        db = TestDatabase.create();
        config = DirtyConfig.from(db.options("max-rows", "-1"));
        SEEN.clear();
        gate = new CountDownLatch(1);
    }

    @AfterEach
    void dropDatabase() {
        if (db != null) {
            db.close();
        }
    }

    @Test
    void sendsExactPayloadsOnceAndLeavesOutTheIncomplete() throws Exception {
        DirtyConfig strict =
                DirtyConfig.from(
                        db.options(
                                "max-rows", "-1", "max-payload-size", "8", "mask.pattern", "s+"));
        store(
                config,
                "parse",
                Arrays.asList(new byte[] {-1, -2, 0}, null, "é", "dropped", "hidden"));
        store(config, "parse", List.of("too long"));
        store(strict, "parse", List.of("miss", "withheld when cut"));
        db.execute(
                "UPDATE dirty_data_entry SET payload = 'too' WHERE payload = 'too long'",
                "UPDATE dirty_data_entry SET status = 'discarded' WHERE payload = 'dropped'",
                "UPDATE dirty_data_entry SET epoch = 7 WHERE payload = 'hidden'",
                "UPDATE dirty_data_writer SET cutoff_epoch = 7");

        assertThat(replay().preview()).hasToString("3 to replay; left out: 1 cut, 2 masked");
        for (int run = 0; run < 2; run++) {
            cluster.executeJobBlocking(
                    job(replay(), 2, 20, raw -> see(Arrays.toString(raw.getValue()))));
            assertThat(SEEN).containsExactlyInAnyOrder("[-1, -2, 0]", "null", "[-61, -87]");
        }
        assertThat(statuses()).containsExactly("open|3", "replayed|3", "discarded|1");
    }

    @Test
    void previewWarnsOfObjectsThatAreNotTheSourcesInput() throws IOException {
        store(config, "sink", List.of("1,250", Map.of("id", 1)));

        assertThat(replay().preview().toString())
                .startsWith("2 to replay (1 of them objects as JSON");
    }

    @Test
    void anEntryThatFailsTenTimesStaysOneEntryOfItsJob() throws Exception {
        store(config, "parse", List.of("bad"));
        String identity =
                "SELECT job_id, writer_id, seq, position, dirty_data, create_time, status FROM"
                        + " dirty_data";
        List<String> before = db.rows(identity);
        for (int run = 0; run < 10; run++) {
            cluster.executeJobBlocking(job(replay(), 1, 20, ReplayTest::refuseBad));
        }
        assertThat(db.rows(identity))
                .isEqualTo(before)
                .singleElement()
                .asString()
                .contains("|in:0|bad|");
        assertThat(db.count("dirty_data_entry")).isEqualTo(1);
        assertThat(db.rows("SELECT failed_replays, field_name, message FROM dirty_data"))
                .containsExactly("10|g|" + BadRecordException.class.getName() + ": still bad");
    }

    @Test
    void marksOnlyWhatACheckpointCoversSoThatAKillLosesNothing() throws Exception {
        store(config, "parse", List.of("a", "bad", "b"));
        JobID id = submitWithManualCheckpoints();
        await().atMost(PATIENCE)
                .until(() -> SEEN.size() == 2 && db.count("dirty_data WHERE failed_replays") == 1);
        cluster.cancelJob(id).get();
        await().atMost(PATIENCE).until(() -> cluster.getJobStatus(id).get() == JobStatus.CANCELED);
        assertThat(statuses()).containsExactly("open|3");

        cluster.executeJobBlocking(job(replay(), 1, 20, ReplayTest::refuseBad));
        assertThat(SEEN).containsExactly("a", "b", "a", "b");
        assertThat(statuses()).containsExactly("open|1", "replayed|2");
    }

    @Test
    void marksWhatARestoredCheckpointCoversWithoutSendingItAgain() throws Exception {
        store(config, "parse", IntStream.range(0, 2500).mapToObj(i -> "r" + i).toList());
        db.execute("ALTER TABLE dirty_data_entry ADD CONSTRAINT no_marks CHECK (status = 'open')");
        JobID id = submitWithManualCheckpoints();
        await().atMost(PATIENCE).until(() -> SEEN.size() == 2500);
        try (LogCapture log = new LogCapture()) {
            cluster.triggerCheckpoint(id).get();
            await().atMost(PATIENCE).until(() -> !log.containing("no_marks").isEmpty());
        }
        db.execute("ALTER TABLE dirty_data_entry DROP CONSTRAINT no_marks");

        assertThat(cluster.requestJobResult(id).get().getSerializedThrowable()).isEmpty();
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
        JobID id = submitWithManualCheckpoints();
        await().atMost(PATIENCE).until(() -> SEEN.size() >= 100_000);
        cluster.triggerCheckpoint(id).get();
        await().atMost(PATIENCE).until(() -> SEEN.size() == 100_001);
        assertThat(statuses()).containsExactly("open|1", "replayed|100000");

        cluster.triggerCheckpoint(id).get();
        assertThat(cluster.requestJobResult(id).get().getSerializedThrowable()).isEmpty();
        assertThat(statuses()).containsExactly("replayed|100001");
    }

    @Test
    void anEntryPurgedDuringItsReplayComesBackIfItFails() throws Exception {
        store(config, "parse", List.of("bad"));
        MapFunction<RawRecord, String> slow =
                raw -> {
                    see("read");
                    gate.await();
                    return refuseBad(raw);
                };
        JobID id = cluster.submitJob(job(replay(), 1, 20, slow)).get().getJobID();
        await().atMost(PATIENCE).until(() -> !SEEN.isEmpty());
        db.execute("DELETE FROM dirty_data_entry");
        gate.countDown();
        cluster.requestJobResult(id).get();
        assertThat(db.rows("SELECT position, dirty_data, status FROM dirty_data"))
                .containsExactly("in:0|bad|open");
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
        cluster.executeJobBlocking(job(replay().withStage("sink"), 1, 20, ReplayTest::refuseBad));
        assertThat(SEEN).containsExactly("c");
        assertThat(statuses()).containsExactly("open|2", "replayed|1");
    }

    @Test
    void refusesWhatCannotWork() {
        assertThatThrownBy(() -> replay().preview()).hasMessageContaining("does not exist");
        store(config, "parse", List.of("a"));
        assertThatThrownBy(() -> Replay.of(config, "typo").preview())
                .hasMessageContaining("no job with the id or name 'typo'");
        assertThatThrownBy(() -> Replay.of(DirtyConfig.builder().build(), "load"))
                .hasMessageContaining("output-type");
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

    private JobGraph job(
            Replay replay,
            int parallelism,
            long checkpointMillis,
            MapFunction<RawRecord, String> step) {
        Configuration flink = new Configuration();
        flink.setString("restart-strategy.type", "fixed-delay");
        flink.setString("restart-strategy.fixed-delay.delay", "100 ms");
        flink.setString("restart-strategy.fixed-delay.attempts", "1000");
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(flink);
        env.setParallelism(parallelism).enableCheckpointing(checkpointMillis);
        DirtyData.from(config)
                .map(replay.read(env, "replay"), "step", step)
                .sinkTo(new DiscardingSink<>());
        return env.getStreamGraph().getJobGraph();
    }

    private JobID submitWithManualCheckpoints() throws Exception {
        long never = Duration.ofDays(3000).toMillis();
        return cluster.submitJob(job(replay(), 1, never, ReplayTest::refuseBad)).get().getJobID();
    }

    private List<String> statuses() {
        return db.rows("SELECT status, COUNT(*) FROM dirty_data GROUP BY status ORDER BY status");
    }

    private static String refuseBad(RawRecord raw) {
        String text = new String(raw.getValue(), UTF_8);
        if (text.equals("bad")) {
            throw new BadRecordException("still bad", "g");
        }
        return see(text);
    }

    private static String see(String text) {
        SEEN.add(text);
        return text;
    }
}
