package io.github.flinkdirty.e2e;

import static org.awaitility.Awaitility.await;

import io.github.flinkdirty.testing.Options;
import io.github.flinkdirty.testing.Probe;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** One run of a job from the job jar. Checkpoints happen when the test asks, and at the end. */
final class Job implements AutoCloseable {

    static final int RECORDS = 20_000;
    static final int BAD = 2000;

    private static final URL JAR = jarUrl();
    static final ClassLoader JOB_CLASSES =
            new URLClassLoader(new URL[] {JAR}, Job.class.getClassLoader());

    final Probe probe = new Probe();
    private final String name;
    private final Map<String, String> parameters = new HashMap<>();
    private final Configuration flink = new Configuration();
    private final JobID id = new JobID();
    private boolean submitted;

    /** Entries go to the probe unless the options say otherwise. */
    Job(String name, Map<String, String> options) {
        this.name = name;
        if (!options.containsKey("dirty-data.output-type")) {
            parameters.putAll(Options.of("output-type", "probe", "probe.id", probe.id));
        }
        parameters.putAll(options);
        with("probe", probe.id).with("records", RECORDS).with("every", RECORDS / BAD);
        flink("parallelism.default", 4)
                .flink("execution.checkpointing.interval", "100 d")
                // Flink 2.3 waits only this long for the first. If that one overlaps the final
                // checkpoint, the final one is declined, and tried again after the interval.
                .flink("execution.checkpointing.min-pause", "100 d")
                .flink("restart-strategy.type", "fixed-delay")
                .flink("restart-strategy.fixed-delay.attempts", 1000)
                .flink("restart-strategy.fixed-delay.delay", "100 ms");
    }

    Job with(String parameter, Object value) {
        parameters.put(parameter, value.toString());
        return this;
    }

    Job flink(String option, Object value) {
        flink.setString(option, value.toString());
        return this;
    }

    Job withoutCheckpoints() {
        flink.removeKey("execution.checkpointing.interval");
        return this;
    }

    JobID id() {
        return id;
    }

    Job start() throws Exception {
        return resume(null);
    }

    /** Starts, and returns once about so many records have passed; the rest crawl. */
    Job startFor(long records) throws Exception {
        probe.allow(0);
        start();
        awaitRunning();
        advance(records);
        return this;
    }

    Job resume(String savepoint) throws Exception {
        try (TemporaryClassLoaderContext unused = TemporaryClassLoaderContext.of(JOB_CLASSES)) {
            StreamExecutionEnvironment env = new StreamExecutionEnvironment(flink, JOB_CLASSES);
            Class<?> jobs = JOB_CLASSES.loadClass("io.github.flinkdirty.e2e.jobs.Jobs");
            jobs.getMethod(name).invoke(jobs.getConstructors()[0].newInstance(env, parameters));
            JobGraph graph = env.getStreamGraph().getJobGraph(JOB_CLASSES, id);
            graph.setClasspaths(List.of(JAR));
            if (savepoint != null) {
                graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepoint));
            }
            Cluster.FLINK.submitJob(graph).get();
        }
        submitted = true;
        return this;
    }

    void advance(long records) {
        probe.allow(records);
        await().until(probe::isCrawling);
    }

    /** Returns the checkpoint's path. */
    String checkpoint() {
        // Flink declines while a task is still starting.
        return await().ignoreExceptions()
                .until(() -> Cluster.FLINK.triggerCheckpoint(id).get(), Objects::nonNull);
    }

    CheckpointStatsSnapshot checkpointStats() throws Exception {
        return Cluster.FLINK.getExecutionGraph(id).get().getCheckpointStatsSnapshot();
    }

    String savepoint(Path folder) throws Exception {
        awaitRunning();
        return Cluster.FLINK
                .triggerSavepoint(
                        id, folder.toUri().toString(), false, SavepointFormatType.CANONICAL)
                .get();
    }

    boolean hasFinishedTask() throws Exception {
        return StreamSupport.stream(
                        Cluster.FLINK
                                .getExecutionGraph(id)
                                .get()
                                .getAllExecutionVertices()
                                .spliterator(),
                        false)
                .anyMatch(task -> task.getExecutionState() == ExecutionState.FINISHED);
    }

    void failTask() {
        int opens = probe.opens.size();
        probe.failOnce();
        await().until(() -> probe.opens.size() > opens);
    }

    /** Lets the job run to its end, and returns {@code nErrors}. */
    long finish() throws Exception {
        return result().toJobExecutionResult(JOB_CLASSES).<Long>getAccumulatorResult("nErrors");
    }

    /** Lets the job run, and returns the message of the {@code NoRestartException} that ends it. */
    String fatalFailure() throws Exception {
        Throwable failure =
                result().getSerializedThrowable()
                        .orElseThrow(() -> new AssertionError("The job has not failed."))
                        .deserializeError(JOB_CLASSES);
        return ExceptionUtils.findThrowable(
                        failure,
                        link -> link.getClass().getSimpleName().equals("NoRestartException"))
                .orElseThrow(() -> new AssertionError(failure))
                .getMessage();
    }

    /** Cancels the job if it still runs. */
    @Override
    public void close() throws Exception {
        if (submitted) {
            if (!Cluster.FLINK.getJobStatus(id).get().isGloballyTerminalState()) {
                Cluster.FLINK.cancelJob(id).get();
            }
            Cluster.FLINK.requestJobResult(id).get();
        }
    }

    JobResult result() throws Exception {
        probe.allow(Integer.MAX_VALUE);
        return Cluster.FLINK.requestJobResult(id).get();
    }

    private void awaitRunning() {
        await().ignoreExceptions()
                .until(
                        () ->
                                StreamSupport.stream(
                                                        Cluster.FLINK
                                                                .getExecutionGraph(id)
                                                                .get()
                                                                .getAllExecutionVertices()
                                                                .spliterator(),
                                                        false)
                                                .filter(
                                                        task ->
                                                                task.getExecutionState()
                                                                        != ExecutionState.RUNNING)
                                                .allMatch(
                                                        task ->
                                                                task.getExecutionState()
                                                                                == ExecutionState
                                                                                        .FINISHED
                                                                        || flink.containsKey(
                                                                                "execution.runtime-mode"))
                                        && !probe.opens.isEmpty());
    }

    private static URL jarUrl() {
        try {
            return Path.of(System.getProperty("jobs.jar")).normalize().toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
