package io.github.flinkdirty.testing.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.DirtyManager;
import io.github.flinkdirty.config.DirtyConfig;
import io.github.flinkdirty.testing.Tasks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.functions.source.legacy.RichSourceFunction;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A cluster for the tests of a store, and jobs whose manager does what the test tells it. */
public final class StoreJobs implements AutoCloseable {

    /** A checkpoint interval for a job whose test triggers them. */
    public static final Duration NEVER = Duration.ofDays(3000);

    /** How long a test waits for a job. */
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Map<UUID, BlockingQueue<Consumer<DirtyManager>>> ORDERS =
            new ConcurrentHashMap<>();

    private final MiniCluster cluster;

    /** Starts the cluster. */
    public StoreJobs() throws Exception {
        cluster =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(Tasks.loopback())
                                .setNumSlotsPerTaskManager(4)
                                .build());
        cluster.start();
    }

    /** For a job that restarts at once, and as often as it fails. */
    public static StreamExecutionEnvironment environment(Duration checkpointInterval) {
        Configuration flink = new Configuration();
        flink.setString("restart-strategy.type", "fixed-delay");
        flink.setString("restart-strategy.fixed-delay.delay", "50 ms");
        flink.setString("restart-strategy.fixed-delay.attempts", "1000");
        return new StreamExecutionEnvironment(flink)
                .setParallelism(1)
                .enableCheckpointing(checkpointInterval.toMillis());
    }

    public JobID submit(StreamExecutionEnvironment env, String name) throws Exception {
        StreamGraph graph = env.getStreamGraph();
        graph.setJobName(name);
        return cluster.submitJob(graph.getJobGraph()).get().getJobID();
    }

    public void checkpoint(JobID job) {
        // It is refused until all tasks run.
        await().pollDelay(Duration.ZERO)
                .atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> cluster.triggerCheckpoint(job).get() != null);
    }

    public void awaitSuccess(JobID job) throws Exception {
        assertThat(cluster.requestJobResult(job).get().getSerializedThrowable()).isEmpty();
    }

    public void kill(JobID job) throws Exception {
        cluster.cancelJob(job).get();
        cluster.requestJobResult(job).get();
    }

    /** Starts a job with one manager, in the operator {@code Source: OPERATOR}. */
    public Collecting start(String name, String operator, DirtyConfig config) throws Exception {
        UUID key = UUID.randomUUID();
        ORDERS.put(key, new LinkedBlockingQueue<>());
        StreamExecutionEnvironment env = environment(NEVER);
        env.addSource(new Obeying(key, config), operator).sinkTo(new DiscardingSink<>());
        return new Collecting(key, submit(env, name));
    }

    @Override
    public void close() throws Exception {
        cluster.close();
    }

    /** A running job. Closing kills it. */
    public final class Collecting implements AutoCloseable {

        private final UUID key;
        private final JobID id;

        private Collecting(UUID key, JobID id) {
            this.key = key;
            this.id = id;
        }

        public JobID id() {
            return id;
        }

        /** Runs the work in the task, and returns when what it has collected is stored. */
        public void run(Consumer<DirtyManager> work) throws Exception {
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            orders(key)
                    .add(
                            manager -> {
                                try {
                                    work.accept(manager);
                                    manager.flush();
                                    done.complete(true);
                                } catch (RuntimeException e) {
                                    done.completeExceptionally(e);
                                    throw e;
                                }
                            });
            done.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }

        /** Collects each record at the stage {@code parse}, with its index as the position. */
        public void collect(List<?> records) throws Exception {
            Exception cause = new IllegalStateException("no");
            run(
                    manager -> {
                        for (int i = 0; i < records.size(); i++) {
                            manager.collect(records.get(i), cause, "f", "parse", "in:" + i);
                        }
                    });
        }

        /** Fails the task. The next work runs in its successor. */
        public void fail() {
            orders(key)
                    .add(
                            manager -> {
                                throw new IllegalStateException("The test fails this task.");
                            });
        }

        @Override
        public void close() throws Exception {
            if (!cluster.getJobStatus(id).get().isGloballyTerminalState()) {
                kill(id);
            }
            ORDERS.remove(key);
        }

        /** Waits until the job has failed for good. */
        public void awaitFailure() throws Exception {
            assertThat(cluster.requestJobResult(id).get().getSerializedThrowable()).isPresent();
        }
    }

    private static BlockingQueue<Consumer<DirtyManager>> orders(UUID key) {
        return requireNonNull(ORDERS.get(key));
    }

    private static final class Obeying extends RichSourceFunction<String>
            implements CheckpointedFunction {

        private static final long serialVersionUID = 1L;

        private final UUID key;
        private final DirtyConfig config;
        private volatile boolean cancelled;

        @SuppressWarnings("NullAway.Init") // Flink calls initializeState first.
        private transient DirtyManager manager;

        Obeying(UUID key, DirtyConfig config) {
            this.key = key;
            this.config = config;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            manager = new DirtyManager(config, getRuntimeContext());
            manager.initializeState(context);
        }

        @Override
        public void open(OpenContext context) {
            manager.execute();
        }

        @Override
        public void run(SourceContext<String> context) throws InterruptedException {
            while (!cancelled) {
                Consumer<DirtyManager> order = orders(key).take();
                synchronized (context.getCheckpointLock()) {
                    order.accept(manager);
                }
            }
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            manager.snapshotState(context);
        }

        @Override
        public void cancel() {
            cancelled = true;
        }

        @Override
        public void close() {
            manager.close();
        }
    }
}
